package dev.podium.job.codec;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PackedMapTest {

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3})
    void itHoldsWhatAnOrdinaryMapWouldThroughChangesMovesAndStorage(long seed) {
        Random random = new Random(seed);
        // "Aa" and "BB" have one hash, and 128 bytes is where a length takes a second byte.
        List<Bytes> keys = Stream.of("", "Aa", "BB", "a", "b", "é", "k".repeat(127), "k".repeat(128))
                .map(PackedMapTest::bytes)
                .toList();
        Encoder encoder = new Encoder();
        PackedMap packed = new PackedMap();
        Map<Bytes, Bytes> wanted = new HashMap<>();
        for (int step = 1; step <= 3000; step++) {
            Bytes key = keys.get(random.nextInt(keys.size()));
            int place = packed.find(key);
            int choice = random.nextInt(8);
            if (choice == 0) {
                packed = new PackedMap(new Decoder(packed.write(encoder).take()));
            } else if (choice == 1 && place != PackedMap.ABSENT) {
                packed.remove(place);
                wanted.remove(key);
            } else if (choice == 2 && place != PackedMap.ABSENT) {
                PackedMap other = new PackedMap();
                packed.setMark(place, step);
                packed.move(place, other);
                assertThat(packed.find(key)).isEqualTo(PackedMap.ABSENT);
                other.move(0, packed);
                assertThat(packed.mark(packed.find(key))).isEqualTo(step);
            } else {
                byte[] value = new byte[random.nextInt(8) == 0 ? random.nextInt(20_000) : random.nextInt(3) * 64];
                random.nextBytes(value);
                assertThat(packed.put(place, key, encoder.raw(value))).isEqualTo(packed.find(key));
                wanted.put(key, new Bytes(value));
            }
            assertThat(entries(packed)).isEqualTo(wanted);
        }
    }

    /** Stored keys, rows and entries were placed by these. */
    @Test
    void theHashesNeverChange() {
        assertThat(bytes("tea").hashCode()).isEqualTo(144_495);
        assertThat(bytes("tea").spread()).isEqualTo(0x898c803bdb30593L);
    }

    private static Bytes bytes(String text) {
        return new Bytes(text.getBytes(UTF_8));
    }

    private static Map<Bytes, Bytes> entries(PackedMap packed) {
        return IntStream.range(0, packed.size())
                .boxed()
                .collect(Collectors.toMap(
                        packed::key, place -> new Bytes(packed.value(place).rest())));
    }
}
