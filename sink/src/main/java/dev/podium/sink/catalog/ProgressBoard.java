package dev.podium.sink.catalog;

import static java.util.Objects.requireNonNullElse;

import dev.podium.core.Json;
import dev.podium.core.layout.Keys;
import dev.podium.core.layout.Progress;
import dev.podium.sink.fence.Mark;
import dev.podium.sink.link.Link;
import dev.podium.sink.link.Masters;
import dev.podium.sink.link.RedisTarget;
import io.lettuce.core.api.sync.RedisCommands;
import java.util.List;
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
                List<Integer> tags = leaveReceipts(masters, run, progress);
                redis.multi();
                redis.hset(Keys.PROGRESS, run, Json.write(progress.on(tags)));
                if (!redis.exec().wasDiscarded()) {
                    return true;
                }
            }
        });
    }

    /** One server loses the progress with the rows. A Cluster may lose only the rows, when no job runs that would notice. */
    private static List<Integer> leaveReceipts(Masters masters, String run, Progress progress) {
        List<Masters.Master> several = masters.all().size() > 1 ? masters.all() : List.of();
        several.forEach(master -> master.sync()
                .hset(Keys.receipt(run, master.tag()), Keys.RECEIVED, Long.toString(progress.writtenAt())));
        return several.stream().map(Masters.Master::tag).toList();
    }

    /** As readers take it. */
    public static Optional<Progress> readHeldToReceipts(Masters masters, String run) {
        return read(masters, run)
                .map(progress -> progress.heldTo(progress.masters().stream()
                        .map(tag -> Keys.receipt(run, tag))
                        .map(key -> requireNonNullElse(masters.at(key).hget(key, Keys.RECEIVED), ""))
                        .toList()));
    }

    public static Optional<Progress> read(Masters masters, String run) {
        return Optional.ofNullable(masters.at(Keys.PROGRESS).hget(Keys.PROGRESS, run))
                .map(Progress::parse);
    }

    public static void erase(Masters masters, String run) {
        masters.at(Keys.PROGRESS).hdel(Keys.PROGRESS, run);
        masters.all().forEach(master -> master.sync().unlink(Keys.receipt(run, master.tag())));
    }

    /** Takes back {@code asOf}, since a resync is about to begin. */
    public static void withdraw(Masters masters, String run, String job) {
        Progress withdrawn = read(masters, run).orElse(Progress.none(job)).withdrawn(job, System.currentTimeMillis());
        masters.at(Keys.PROGRESS).hset(Keys.PROGRESS, run, Json.write(withdrawn));
    }

    @Override
    public void close() {
        link.close();
    }
}
