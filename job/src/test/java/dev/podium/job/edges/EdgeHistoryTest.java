package dev.podium.job.edges;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.podium.core.declaration.Declarations;
import dev.podium.core.declaration.Table;
import dev.podium.events.Event;
import dev.podium.events.LogPlace;
import dev.podium.events.Readings;
import dev.podium.events.Version;
import dev.podium.job.codec.Bytes;
import dev.podium.job.codec.Decoder;
import dev.podium.job.codec.Encoder;
import dev.podium.job.migration.EdgeMigration;
import dev.podium.job.shuffle.Arrival;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EdgeHistoryTest {
    private static final int[] SLOTS = {0, 1, 2};
    private static final Bytes NONE = new Bytes(new byte[0]);

    @Test
    void changesThatLeaveFieldsAsTheyAreGiveOneResultInAnyOrder() {
        Random random = new Random(1);
        for (int round = 0; round < 2000; round++) {
            List<EdgeChange> changes = new ArrayList<>();
            String[] wanted = new String[SLOTS.length];
            boolean live = false;
            for (long version = 1; version <= 5; version++) {
                Event.Type type = List.of(Event.Type.values()).get(random.nextInt(3));
                String[] values = new String[SLOTS.length];
                for (int slot : SLOTS) {
                    values[slot] = Arrays.asList(null, "", "v" + version).get(random.nextInt(3));
                    if (values[slot] != null) {
                        wanted[slot] = values[slot].isEmpty() ? null : values[slot];
                    }
                }
                live = type == Event.Type.INSERT || (live && type == Event.Type.UPDATE);
                changes.add(new EdgeChange(
                        NONE,
                        NONE,
                        type,
                        new Version(version, false),
                        new Arrival(0, random.nextInt(9)),
                        0,
                        LogPlace.UNKNOWN,
                        false,
                        false,
                        values));
            }
            Collections.shuffle(changes, random);

            EdgeHistory history = new EdgeHistory(SLOTS.length);
            for (EdgeChange change : changes) {
                history.apply(change, false);
                history = stored(history);
            }

            assertThat(history.liveValues()).as("round %d", round).isEqualTo(live ? wanted : null);
        }
    }

    @ParameterizedTest
    @CsvSource({
        "1772661601, topic",
        "1772661600001, topic",
        "1772661599999, history",
        "1772661600000000001, topic",
        "1772661599000000000, history",
        "7, topic"
    })
    void aNumberAndATimeCompareAsTimesOrElseByArrival(long number, String winner) {
        EdgeChange file = insert(new Version(1_772_661_600_000_000L, true), new Arrival(-2, 1), "history");
        EdgeChange topic = insert(new Version(number, false), new Arrival(5, 1), "topic");
        for (List<EdgeChange> changes : List.of(List.of(file, topic), List.of(topic, file))) {
            EdgeHistory history = new EdgeHistory(SLOTS.length);
            for (EdgeChange change : changes) {
                history.apply(change, true);
                history = stored(history);
            }
            assertThat(history.value(0)).isEqualTo(winner);
        }
    }

    @Test
    void anEdgeThatWasStoredAsTextGetsItsTypesAndItsHistorysTimeYields() {
        Table table = Declarations.parse("d.yaml", """
            tables:
            - {database: d, table: t, format: debezium, schema: {type: MULTI_EDGE},
               groups: [{topk: r, fields: [{name: at, bucket: {format: yyyy-MM-dd, timezone: Asia/Tokyo, writtenIn: UTC}}]}]}
            """).tables().get(0);
        int[] slots = IntStream.range(0, new Readings(table).slots().size()).toArray();
        Arrival inFile = new Arrival(-2, 1);
        Encoder old = new Encoder().number(0).size(1).size(1).number(1_772_661_600_000_000L);
        inFile.write(old);
        old.number(1_772_661_600_000_000L).size(0).size(3);
        List.of("u", "t", "1772661600000").forEach(text -> old.text(text).size(0));

        Decoder migrated = new Decoder(new EdgeMigration(table, new Readings(table).slots())
                .upgrade(new Decoder(old.take()))
                .take());
        migrated.number();
        EdgeHistory history = EdgeHistory.read(migrated, slots, slots.length);
        assertThat(history.liveValues()).containsExactly("u", "t", "1772661600000", 1_772_661_600_000L);
        history.apply(
                new EdgeChange(
                        NONE,
                        NONE,
                        Event.Type.UPDATE,
                        new Version(1_772_661_600_001L, false),
                        new Arrival(5, 1),
                        0,
                        LogPlace.UNKNOWN,
                        false,
                        false,
                        new Object[] {"moved", null, null, null}),
                false);
        assertThat(history.value(0)).isEqualTo("moved");
    }

    @Test
    void aStoredEdgeWhoseNextChangeWouldBeRejectedAsAmbiguousRefusesTheMigration() {
        Table table = Declarations.parse("d.yaml", """
            tables:
              - database: d
                table: t
                format: debezium
                schema: {type: MULTI_EDGE}
                groups:
                  - fields: [{name: at, bucket: {name: day, format: yyyy-MM-dd, timezone: Asia/Tokyo}}]
                    aggregations: {topk: [{topk: k, ranges: "day:bt:now-1d,now"}]}
            """).tables().get(0);
        EdgeMigration migration = new EdgeMigration(table, new Readings(table).slots());

        assertThat(migration
                        .upgrade(storedAsText("2026-03-04T22:00:00Z"))
                        .take()
                        .length())
                .isPositive();
        assertThatThrownBy(() -> migration.upgrade(storedAsText("1772661600000")))
                .hasMessageContaining("writtenIn: Asia/Tokyo");
    }

    private static Decoder storedAsText(String time) {
        Encoder old = new Encoder().number(0).size(1).size(1).number(0);
        new Arrival(5, 1).write(old);
        old.number(0).size(0).size(3);
        List.of("u", "t", time).forEach(text -> old.text(text).size(0));
        return new Decoder(old.take());
    }

    private static EdgeChange insert(Version version, Arrival arrival, String value) {
        return new EdgeChange(
                NONE, NONE, Event.Type.INSERT, version, arrival, 0, LogPlace.UNKNOWN, false, false, new Object[] {
                    value, "", ""
                });
    }

    private static EdgeHistory stored(EdgeHistory history) {
        return EdgeHistory.read(new Decoder(history.write(new Encoder(), SLOTS).take()), SLOTS, SLOTS.length);
    }
}
