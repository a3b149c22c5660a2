package dev.podium.sink.catalog;

import dev.podium.core.Json;
import dev.podium.core.layout.Counts;
import dev.podium.core.layout.Keys;
import dev.podium.core.layout.Progress;
import dev.podium.sink.fence.Mark;
import dev.podium.sink.link.Link;
import dev.podium.sink.link.Masters;
import dev.podium.sink.link.RedisTarget;
import io.lettuce.core.api.sync.RedisCommands;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Writes a run's progress, but only while Redis still holds what the progress speaks of. */
public final class ProgressBoard implements AutoCloseable {
    private final Link link;

    public ProgressBoard(RedisTarget target) {
        this.link = new Link(target.uri(), "record progress");
    }

    /**
     * Writes it in one command, unless a lease has changed since the checkpoint that it describes, or Redis has lost any of its rows.
     *
     * @param marks how far each subtask had written at the checkpoint
     * @return whether it was written
     */
    public boolean publish(Progress progress, List<Mark> marks) throws InterruptedException {
        String run = marks.get(0).fence().run();
        link.speakFor(run);
        return link.insist(() -> {
            Masters masters = link.masters();
            RedisCommands<String, String> redis = masters.at(Keys.PROGRESS);
            while (true) {
                // A lease is recorded before it withdraws the progress. So one that this check misses spoils the watch.
                redis.watch(Keys.PROGRESS);
                String identity = masters.identity();
                if (!marks.stream()
                        .allMatch(mark -> mark.fence().masters().equals(identity)
                                && mark.fence().isRecorded(masters)
                                && mark.isIntact(masters))) {
                    // These connections may be the ones that are out of date.
                    link.disconnect();
                    return false;
                }
                redis.multi();
                redis.hset(Keys.PROGRESS, run, Json.write(progress));
                if (!redis.exec().wasDiscarded()) {
                    return true;
                }
            }
        });
    }

    public static Optional<Progress> read(Masters masters, String run) {
        return Optional.ofNullable(masters.at(Keys.PROGRESS).hget(Keys.PROGRESS, run))
                .map(Progress::parse);
    }

    /** Takes back {@code asOf}, since a resync is about to begin. */
    public static void withdraw(Masters masters, String run, String job) {
        Optional<Progress> last = read(masters, run);
        Progress withdrawn = new Progress(
                Keys.FORMAT,
                job,
                last.map(Progress::clock).orElse("unknown"),
                null,
                System.currentTimeMillis(),
                null,
                last.map(Progress::counts).orElse(Counts.NONE),
                last.map(Progress::aggregations).orElse(List.of()),
                null,
                last.map(Progress::warnings).orElse(List.of()),
                last.map(Progress::backfill).orElse(null),
                last.map(Progress::erasure).orElse(null),
                last.map(Progress::missing).orElse(Map.of()),
                last.map(Progress::uncounted).orElse(Map.of()),
                Progress.Pace.RESYNCING,
                null);
        masters.at(Keys.PROGRESS).hset(Keys.PROGRESS, run, Json.write(withdrawn));
    }

    @Override
    public void close() {
        link.close();
    }
}
