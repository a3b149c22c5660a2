package dev.podium.reader;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import org.junit.jupiter.api.Test;

class CursorTest {
    /** {@code -Dpodium.tries=1000000} makes a longer run of it. */
    @Test
    void aCursorIsReadBackAndADamagedOneIsRefusedOrHasAScore() {
        Random random = new Random(1);
        for (int left = Integer.getInteger("podium.tries", 2000); left > 0; left--) {
            String member = random.ints(random.nextInt(9), 0, 0xd7ff)
                    .mapToObj(Character::toString)
                    .collect(joining());
            Cursor cursor = new Cursor(
                    Math.scalb(random.nextGaussian(), random.nextInt(-1080, 1030)),
                    member,
                    random.nextBoolean() ? null : "2026-" + random.nextInt(53));
            StringBuilder text = new StringBuilder(cursor.encode());
            assertThat(text).matches("[\\w-]+");
            assertThat(Cursor.decode(text.toString())).isEqualTo(cursor);

            int at = random.nextInt(text.length());
            text.replace(at, at + random.nextInt(4), Character.toString(random.nextInt(128)));
            try {
                assertThat(Cursor.decode(text.toString()).score()).isNotNaN();
            } catch (InvalidReadException refused) {
                assertThat(refused).hasMessageContaining("is not a cursor");
            }
        }
    }
}
