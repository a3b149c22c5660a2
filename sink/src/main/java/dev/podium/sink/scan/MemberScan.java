package dev.podium.sink.scan;

import dev.podium.core.layout.CatalogEntry;
import dev.podium.core.layout.Keys;
import dev.podium.sink.link.KeyPattern;
import dev.podium.sink.link.Link;
import dev.podium.sink.link.RedisTarget;
import dev.podium.sink.link.Worker;
import io.lettuce.core.MapScanCursor;
import io.lettuce.core.RedisCommandExecutionException;
import io.lettuce.core.RedisException;
import io.lettuce.core.ScanArgs;
import io.lettuce.core.ScanCursor;
import io.lettuce.core.ScoredValueScanCursor;
import io.lettuce.core.api.async.RedisAsyncCommands;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Lists, in the background and with bounded memory, the members that Redis has under some aggregations. */
public final class MemberScan implements AutoCloseable {
    private static final ScanArgs SLICE = ScanArgs.Builder.limit(200);
    private static final int KEYS_AT_ONCE = 100;

    /** For keys and members together. A caller that finds nothing comes back a tenth of a second later, so it holds that much work. */
    private static final int ROOM = 40_000;

    private final Queue<Found> found = new ConcurrentLinkedQueue<>();
    private final Semaphore room = new Semaphore(ROOM);

    private final Worker worker;
    private volatile boolean ended;

    /**
     * Some members of the sorted set with that key. With a suffix, they are fields of the hash beside it, whose key ends in that. If it
     * {@code counts}, they are the shards in the set that counts what {@code keep} leaves out of it.
     */
    public record Found(String key, String suffix, boolean counts, List<String> members) {
        public boolean inHash() {
            return !suffix.isEmpty();
        }

        private int weight() {
            return Math.min(ROOM, members.size() + 1);
        }
    }

    private record Reading(String key, ScanCursor cursor) {}

    /** The predicate picks sorted sets by their key. It is called from another thread. */
    public MemberScan(
            RedisTarget target, List<CatalogEntry> entries, Predicate<String> wanted, Consumer<Throwable> onFailure) {
        List<String> heads = entries.stream().map(CatalogEntry::head).toList();
        // A ranking without keep may have had it.
        List<String> ofCounts = entries.stream()
                .filter(entry -> entry.rollup() == null)
                .map(entry -> Keys.BEYOND + entry.head())
                .toList();
        this.worker = new Worker("podium-member-scan", onFailure, () -> {
            try (Link link = new Link(target.uri(), "list its rows")) {
                entries.stream().findAny().ifPresent(entry -> link.speakFor(entry.run()));
                ended = link.insist(() -> {
                    // Refuses a master that has become a replica, whose members are not those that readers see.
                    link.masters().identity();
                    scan(new KeyScan(link.masters(), heads), wanted);
                    scan(new KeyScan(link.masters(), ofCounts), key -> key.endsWith("}"));
                    return true;
                });
            }
        });
    }

    /** Null if there is nothing at the moment. */
    public @Nullable Found poll() {
        Found next = found.poll();
        if (next != null) {
            room.release(next.weight());
        }
        return next;
    }

    /** Whether every member has been handed out. */
    public boolean isDone() {
        return ended && found.isEmpty();
    }

    private void scan(KeyScan keys, Predicate<String> wanted) throws InterruptedException {
        for (KeyScan.Slice slice = keys.next(); slice != null; slice = keys.next()) {
            Deque<Reading> unread = new ArrayDeque<>();
            slice.keys().stream()
                    .filter(key -> wanted.test(Keys.setOf(key)))
                    .forEach(key -> unread.add(new Reading(key, ScanCursor.INITIAL)));
            while (!unread.isEmpty()) {
                readSome(slice.master().connection().async(), unread);
            }
        }
    }

    private void readSome(RedisAsyncCommands<String, String> redis, Deque<Reading> unread) throws InterruptedException {
        Map<String, Future<? extends ScanCursor>> replies = new LinkedHashMap<>();
        while (!unread.isEmpty() && replies.size() < KEYS_AT_ONCE) {
            Reading next = unread.remove();
            replies.put(
                    next.key,
                    isHash(next.key)
                            ? redis.hscan(next.key, next.cursor, SLICE)
                            : redis.zscan(next.key, next.cursor, SLICE));
        }
        for (Map.Entry<String, Future<? extends ScanCursor>> reply : replies.entrySet()) {
            ScanCursor cursor;
            try {
                cursor = Link.await(reply.getValue());
            } catch (RedisCommandExecutionException refused) {
                throw new RedisException("reading " + KeyPattern.of(reply.getKey()), refused);
            }
            String set = Keys.setOf(reply.getKey());
            boolean counts = set.startsWith(Keys.BEYOND);
            Found next = new Found(
                    counts ? set.substring(Keys.BEYOND.length()) : set,
                    reply.getKey().substring(set.length()),
                    counts,
                    members(cursor));
            room.acquire(next.weight());
            found.add(next);
            if (!cursor.isFinished()) {
                unread.add(new Reading(reply.getKey(), ScanCursor.of(cursor.getCursor())));
            }
        }
    }

    private static List<String> members(ScanCursor cursor) {
        return cursor instanceof MapScanCursor<?, ?> hash
                ? hash.getMap().keySet().stream().map(String.class::cast).toList()
                : ((ScoredValueScanCursor<?>) cursor)
                        .getValues().stream()
                                .map(member -> (String) member.getValue())
                                .toList();
    }

    private static boolean isHash(String key) {
        return !key.equals(Keys.setOf(key));
    }

    @Override
    public void close() {
        worker.close();
    }
}
