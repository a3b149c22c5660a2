package dev.podium.cli.verify;

import static java.util.Objects.requireNonNullElse;

import dev.podium.core.Decimals;
import dev.podium.core.declaration.Aggregation;
import dev.podium.core.declaration.RankingDeclaration;
import dev.podium.core.layout.Scoring;
import dev.podium.core.window.Window;
import dev.podium.events.Contribution;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The events behind one row at an instant, or behind a rollup's range.
 *
 * @param adjustments what reached a rollup's closed stretches late; a negative amount takes back what counted at the close
 * @param total the row's metric, or the range's sum; null if the row is not shown
 * @param incomplete why events may be missing from it
 */
public record RowAccount(
        List<RowFocus.Mention> counted,
        List<RowFocus.Mention> adjustments,
        List<RowFocus.Mention> notCounted,
        @Nullable BigDecimal total,
        List<String> incomplete) {
    /**
     * To be called once, after the last event.
     *
     * @param instant the job's {@code now}, if it is known
     * @param moves whether the job's clock may have moved on with the events
     * @param stored what Redis has. It is the total too if it is one of several that an unknown order of arrival allows
     */
    public static RowAccount of(
            RecountPlan scope,
            RawEvents events,
            RowFocus focus,
            @Nullable Instant instant,
            boolean moves,
            @Nullable BigDecimal stored) {
        events.finish();
        long now = instant == null
                ? events.greatestTime()
                : Math.max(instant.toEpochMilli(), moves ? events.greatestTime() : Long.MIN_VALUE);
        Aggregation aggregation = focus.aggregation;
        Window window = aggregation.window();
        ExpectedRows expected =
                ExpectedRows.distinct(aggregation, LongStream.of(now), true).get(0);
        List<RowEvidence.Part> parts = new ArrayList<>();
        RowAccount account =
                new RowAccount(new ArrayList<>(), new ArrayList<>(), new ArrayList<>(focus.leftOut), null, List.of());
        for (RowFocus.Met met : focus.met) {
            Contribution part = met.part();
            RecountedParts.Counting how = met.counting();
            long bucket = window == null ? 0 : window.buckets().start(part.time());
            Long change = window == null ? null : window.changesAfter(bucket, now);
            boolean inWindow = expected.counts(bucket);
            if (inWindow && how.asClosed()) {
                parts.add(new RowEvidence.Part(part, bucket, how.lane(), parts.size(), false));
                account.counted.add(mention(met, part.amount(), change, null));
            } else if (!inWindow && (how.asClosed() || how.asNow())) {
                account.notCounted.add(mention(
                        met,
                        part.amount(),
                        null,
                        change == null
                                ? "its bucket has left the window"
                                : "its bucket enters the window at " + Instant.ofEpochMilli(change)));
            } else if (how.asNow() && aggregation.cells() == null) {
                account.notCounted.add(mention(met, part.amount(), null, "it came after its period had closed"));
            }
            if (inWindow
                    && aggregation.cells() != null
                    && aggregation.closing() != null
                    && how.asClosed() != how.asNow()) {
                account.adjustments.add(
                        mention(met, how.asNow() ? part.amount() : part.amount().negate(), null, null));
            }
        }
        Stream.of(account.counted, account.adjustments, account.notCounted)
                .forEach(list -> list.sort(Comparator.comparing(
                        mention -> mention.time() == null ? Instant.MIN : Instant.parse(mention.time()))));
        return new RowAccount(
                account.counted,
                account.adjustments,
                account.notCounted,
                total(aggregation, expected, parts, now, stored),
                scope.shortfalls(aggregation.id(), events.losses(), focus.from, now));
    }

    private static RowFocus.Mention mention(
            RowFocus.Met met, BigDecimal amount, @Nullable Long leaves, @Nullable String reason) {
        return new RowFocus.Mention(
                String.valueOf(met.counting().origin()),
                RowFocus.instant(met.part().time()),
                Decimals.plain(amount),
                met.part().distinct(),
                leaves == null ? null : RowFocus.instant(leaves),
                reason);
    }

    private static @Nullable BigDecimal total(
            Aggregation aggregation,
            ExpectedRows expected,
            List<RowEvidence.Part> parts,
            long now,
            @Nullable BigDecimal stored) {
        if (!(aggregation instanceof RankingDeclaration ranking)) {
            return Decimals.plain(
                    parts.stream().map(part -> part.contribution().amount()).reduce(BigDecimal.ZERO, BigDecimal::add));
        }
        RowHistory history = new RowHistory(aggregation, expected);
        parts.stream()
                .sorted(Comparator.comparing(
                        part -> requireNonNullElse(part.contribution().distinct(), "")))
                .forEachOrdered(history::add);
        List<BigDecimal> allowed = RowValue.of(
                        aggregation, "", history.allowed().findFirst().orElseThrow())
                .flatMap(row -> Stream.ofNullable(row.score()))
                .map(score -> Decimals.shortest(Scoring.of(ranking, false).metric(score, now)))
                .toList();
        return allowed.isEmpty() ? null : stored != null && allowed.contains(stored) ? stored : allowed.get(0);
    }
}
