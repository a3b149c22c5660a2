package dev.podium.cli.verify;

import dev.podium.cli.terminal.Terminal;
import dev.podium.core.declaration.Aggregation;
import dev.podium.core.declaration.Explanation;
import dev.podium.core.declaration.Table;
import dev.podium.core.layout.CatalogEntry;
import dev.podium.core.layout.Keys;
import dev.podium.core.layout.Progress;
import dev.podium.sink.RedisAdmin;
import dev.podium.sink.StoredSet;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Holds Redis to a recount, at the {@code now} of the run that owns each aggregation. */
public final class Audit {
    /** How long after it is due a refresh may take to show. */
    private static final long REFRESH_MILLIS = 2000;

    private final RawEvents events;
    private final RedisAdmin redis;
    private final @Nullable Instant now;
    private final List<CatalogEntry> catalog;
    private final Set<String> doubts = new LinkedHashSet<>();

    /** What was found for one aggregation. {@code rows} are those that either side has. */
    public record Verdict(long rows, List<String> differences) {}

    /** A {@code now} replaces that of the runs. */
    public Audit(RawEvents events, RedisAdmin redis, @Nullable Instant now) {
        this.events = events;
        this.redis = redis;
        this.now = now;
        this.catalog = redis.catalog();
    }

    /** Empty if the aggregation cannot be recounted, and then the doubts say why. */
    public Optional<Verdict> verify(Table table, Aggregation aggregation) throws InterruptedException {
        CatalogEntry entry = catalog.stream()
                .filter(listed -> listed.id().equals(aggregation.id()))
                .findFirst()
                .orElse(null);
        if (entry == null) {
            return Optional.of(new Verdict(0, List.of("Redis does not list it: no job has written it there")));
        }
        if (entry.since() != null) {
            doubts.add("The " + entry.id() + " was not verified: it counts only what arrived since "
                    + Instant.ofEpochMilli(entry.since()) + ".");
            return Optional.empty();
        }
        if (!entry.description().equals(Explanation.of(table, aggregation))) {
            doubts.add("The " + entry.id() + " is declared otherwise in the job that wrote it.");
        }
        Progress progress = redis.progress(entry.run()).orElse(null);
        doubtProgress(entry, progress);
        Map<RowName, Row> recounted = events.recount(table).rows(aggregation);
        String entity = events.entity();
        long before = System.currentTimeMillis();
        Map<String, StoredSet> stored = redis.sets(entry.head() + (entity == null ? "" : Keys.escape(entity)));
        boolean fromFiles = progress != null && !progress.onWallClock() && progress.lag() == null;
        List<Expectation> expectations = Expectation.distinct(aggregation, instants(progress, before), fromFiles);
        return Optional.of(new Differences(entry, expectations).between(recounted, stored, entity));
    }

    /** Why the recount may differ from a Redis that is right. */
    public List<String> doubts() {
        return new ArrayList<>(doubts);
    }

    /** The instants that Redis may have shown while it was read, earliest first. */
    private LongStream instants(@Nullable Progress progress, long readFrom) {
        if (now != null) {
            return LongStream.of(now.toEpochMilli());
        }
        if (progress != null && progress.onWallClock()) {
            long readTo = System.currentTimeMillis();
            return LongStream.concat(
                    LongStream.iterate(readFrom - REFRESH_MILLIS, time -> time < readTo, time -> time + 1000),
                    LongStream.of(readTo));
        }
        if (progress == null || progress.asOf() == null) {
            return LongStream.of(events.greatestTime());
        }
        // A run on files may have been given any now. One on Kafka may have moved on since its report.
        return LongStream.of(
                progress.lag() == null ? progress.asOf() : Math.max(progress.asOf(), events.greatestTime()));
    }

    private void doubtProgress(CatalogEntry entry, @Nullable Progress progress) {
        String job = "Job " + entry.job();
        if (progress == null) {
            doubts.add(job + " may still be moving: it has reported no progress yet.");
        } else if (progress.lag() != null && progress.lag() > 0) {
            doubts.add(job + " is still moving: its last report was " + Terminal.count(progress.lag(), "offset")
                    + " behind. Try podium status --wait first.");
        } else if (progress.counts().read() < events.read()) {
            doubts.add(job + " may still be moving: by its last report it had read "
                    + Terminal.grouped(progress.counts().read()) + " of these "
                    + Terminal.count(events.read(), "event") + ". Try podium status --wait first.");
        } else if (progress.counts().read() > events.read()) {
            doubts.add(job + " has read " + Terminal.count(progress.counts().read(), "event")
                    + ", and the recount only " + Terminal.grouped(events.read()) + ".");
        }
    }
}
