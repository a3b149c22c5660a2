package dev.podium.core.window;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BucketsTest {
    @ParameterizedTest
    @CsvSource({
        "SECOND, UTC, 2026-03-04T08:26:07.999Z, 2026-03-04T08:26:07Z, PT1S",
        "MINUTE, UTC, 1969-12-31T23:59:30Z, 1969-12-31T23:59Z, PT1M",
        "HOUR, Asia/Kolkata, 2026-03-04T08:26Z, 2026-03-04T13:00+05:30, PT1H",
        "HOUR, Europe/London, 2026-10-25T01:30+01:00, 2026-10-25T01:00+01:00, PT1H",
        "HOUR, Europe/London, 2026-10-25T01:30Z, 2026-10-25T01:00Z, PT1H",
        "HOUR, Australia/Lord_Howe, 2026-10-04T02:45+11:00, 2026-10-04T02:30+11:00, PT30M",
        "DAY, +09:00, 2026-03-04T15:00Z, 2026-03-05T00:00+09:00, PT24H",
        "DAY, Europe/London, 2026-03-29T12:00Z, 2026-03-29T00:00Z, PT23H",
        "DAY, America/Sao_Paulo, 2018-11-04T12:00Z, 2018-11-04T01:00-02:00, PT23H",
        "DAY, America/St_Johns, 2009-10-31T23:30-03:30, 2009-11-01T00:00-02:30, PT25H",
        "WEEK, UTC, 2027-01-03T23:59Z, 2026-12-28T00:00Z, P7D",
        "MONTH, UTC, 2024-02-29T12:00Z, 2024-02-01T00:00Z, P29D"
    })
    void anInstantFallsInItsLocalBucket(
            Grain grain, ZoneId zone, OffsetDateTime time, OffsetDateTime start, Duration length) {
        Buckets buckets = new Buckets(grain, zone);
        long bucket = buckets.start(time.toInstant().toEpochMilli());

        assertThat(Instant.ofEpochMilli(bucket)).isEqualTo(start.toInstant());
        assertThat(Duration.ofMillis(buckets.end(bucket) - bucket)).isEqualTo(length);
    }

    @ParameterizedTest
    @CsvSource(
            quoteCharacter = '"',
            value = {
                "yyyy-MM, 2026-03, MONTH, 2026-03-01T00:00+09:00",
                "YYYY-ww, 2026-01, WEEK, 2025-12-29T00:00+09:00",
                "YYYY-'W'ww, 2026-W53, WEEK, 2026-12-28T00:00+09:00",
                "yyyyMMdd, 20260304, DAY, 2026-03-04T00:00+09:00",
                "yyyy-MM-dd HH, 2026-03-04 08, HOUR, 2026-03-04T08:00+09:00",
                "yyyy-MM-dd'T'HH:mm, 2026-03-04T08:26, MINUTE, 2026-03-04T08:26+09:00",
                "yyyy/MM/dd HH:mm:ss, 2026/03/04 08:26:07, SECOND, 2026-03-04T08:26:07+09:00"
            })
    void aFormatSetsTheGrainAndReadsLiterals(String pattern, String literal, Grain grain, OffsetDateTime start) {
        BucketFormat format = BucketFormat.of(pattern).orElseThrow();
        long bucket = start.toInstant().toEpochMilli();

        assertThat(format.grain()).isEqualTo(grain);
        assertThat(format.parse(literal, new Buckets(format.grain(), start.getOffset())))
                .hasValue(bucket);
    }

    @Test
    void retentionCountsFromABucketsEnd() {
        Window kept = Window.retaining(new Buckets(Grain.HOUR, ZoneOffset.UTC), Duration.ofDays(2));

        assertThat(kept.spans(0))
                .containsExactly(new Span(Span.BEGINNING, Duration.ofHours(49).toMillis()));
    }
}
