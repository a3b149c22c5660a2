package dev.podium.sink;

import static org.assertj.core.api.Assertions.assertThat;

import dev.podium.core.layout.CatalogEntry;
import dev.podium.core.layout.Keys;
import dev.podium.sink.scan.MemberScan;
import dev.podium.sink.write.RowWriter;
import io.lettuce.core.KillArgs;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.Test;

class MemberScanTest extends OnBothDeployments {
    private final Map<String, Set<String>> expected = new HashMap<>();

    @Test
    void findsEveryMemberAndFieldOfTheWantedKeysAndNoOthers() throws Exception {
        CatalogEntry starred = ranking("run1", "t*\\🍎");
        CatalogEntry sibling = ranking("run1", "t*\\🍏");
        RowWriter writer = writer(lease(starred, sibling, TOP));
        for (String odd : ODD) {
            add(writer, key(starred, odd), odd);
            add(writer, key(sibling, odd), odd);
        }
        for (int item = 0; item < 2000; item++) {
            add(writer, key(starred, "large"), "item" + item);
        }
        writer.add(rows(KEY, "of another ranking", 1));
        write(writer, key(starred, "unwanted"), "apple", 1);
        String onlyHash = key(starred, "only properties");
        redis.at(onlyHash, on -> on.hset(onlyHash + Keys.PROPERTIES_SUFFIX, "pear", "{}"));
        expected.put(onlyHash, Set.of("pear"));

        MemberScan scan = open(
                new MemberScan(target(), List.of(starred, sibling), key -> !key.contains("unwanted"), failures::add));

        assertThat(drain(scan)).isEqualTo(expected);
    }

    @Test
    void missesNothingWhenItsConnectionIsCutHalfWay() throws Exception {
        RowWriter writer = writer(lease(TOP));
        for (int user = 0; user < 3000; user++) {
            for (int item = 0; item < 25; item++) {
                add(writer, key(TOP, "user" + user), "item" + item);
            }
        }
        writer.flush();
        MemberScan scan = open(new MemberScan(target(), List.of(TOP), key -> true, failures::add));
        await().until(() -> scan.poll() != null);

        redis.onEach(on -> on.clientKill(KillArgs.Builder.typeNormal()));

        assertThat(drain(scan)).isEqualTo(expected);
    }

    @Test
    void readsThousandsOfSmallSetsAheadOfItsCaller() throws Exception {
        RowWriter writer = writer(lease(TOP));
        for (int user = 0; user < 5000; user++) {
            add(writer, key(TOP, "user" + user), "apple");
        }
        writer.flush();
        Set<String> reached = ConcurrentHashMap.newKeySet();

        MemberScan scan = open(new MemberScan(
                target(),
                List.of(TOP),
                key -> {
                    reached.add(key);
                    return true;
                },
                failures::add));

        await().until(() -> reached.size() == 5000);
        assertThat(drain(scan)).isEqualTo(expected);
    }

    private void add(RowWriter writer, String key, String member) throws InterruptedException {
        writer.add(rows(key, member, 1));
        expected.computeIfAbsent(key, absent -> new HashSet<>()).add(member);
    }

    private Map<String, Set<String>> drain(MemberScan scan) {
        Map<String, Set<String>> members = new HashMap<>();
        await().until(() -> {
            for (MemberScan.Found found; (found = scan.poll()) != null; ) {
                members.computeIfAbsent(found.key(), absent -> new HashSet<>()).addAll(found.members());
            }
            return scan.isDone();
        });
        assertThat(failures).isEmpty();
        return members;
    }
}
