package dev.podium.events;

import static org.assertj.core.api.Assertions.assertThat;

import dev.podium.core.Samples;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Times on seeded input. {@code -Dpodium.tries=1000000} makes a longer run of it. */
class TimesPropertyTest {
    private static final List<DateTimeFormatter> SPELLINGS = Stream.of(
                    "uuuu-MM-dd'T'HH:mm:ssXXX",
                    "uuuu-MM-dd HH:mm:ss.SSS xx",
                    "uuuu/M/d h:mm:ss a XXX",
                    "EEE, d MMM uuuu HH:mm:ss xx",
                    "dd/MMM/uuuu:HH:mm:ss xx")
            .map(pattern -> DateTimeFormatter.ofPattern(pattern, Locale.ENGLISH))
            .toList();
    private static final String CHARACTERS = "0123456789-+:./, TZeE[]()\u0663";

    @Test
    void aSpelledInstantIsReadBackAndAMistypedOneIsReadOrRejected() throws RejectedEvent {
        Random random = new Random(1);
        Times times = Times.of(Samples.table("groups: [{topk: r}]"), "at");
        for (int left = Integer.getInteger("podium.tries", 2000); left > 0; left--) {
            Instant instant =
                    Instant.ofEpochSecond(random.nextLong(Times.FIRST_MILLIS / 1000, Times.END_MILLIS / 1000));
            StringBuilder text = new StringBuilder(
                    left % 6 == 0
                            ? Long.toString(instant.toEpochMilli())
                            : SPELLINGS
                                    .get(random.nextInt(SPELLINGS.size()))
                                    .format(instant.atOffset(
                                            ZoneOffset.ofTotalSeconds(900 * random.nextInt(-48, 56)))));
            assertThat(times.parse(text.toString())).as("%s", text).isEqualTo(instant.toEpochMilli());

            for (int edits = random.nextInt(1, 4); edits > 0; edits--) {
                int at = random.nextInt(text.length());
                text.replace(
                        at,
                        at + random.nextInt(3),
                        String.valueOf(CHARACTERS.charAt(random.nextInt(CHARACTERS.length()))));
            }
            try {
                assertThat(Instant.ofEpochMilli(times.parse(text.toString()))
                                .atOffset(ZoneOffset.UTC)
                                .getYear())
                        .as("%s", text)
                        .isBetween(-1, 10_000);
            } catch (RejectedEvent rejected) {
                assertThat(rejected.reason()).as("%s", text).startsWith("at ");
            }
        }
    }
}
