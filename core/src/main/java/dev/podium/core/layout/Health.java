package dev.podium.core.layout;

import dev.podium.core.Text;
import dev.podium.core.window.Closing;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How far the rows of one ranking or rollup can be trusted, by what its job has written to Redis. Answers, {@code status}
 * and {@code verify} all ask here. Instants are epoch milliseconds.
 */
public final class Health {
    private static final int MISSED_REPORTS = 3;
    /** Below this, the ordinary delays of writing and reading a report would make a healthy job stale. */
    private static final long LEAST_INTERVAL_MILLIS = 1000;

    private final CatalogEntry entry;
    private final @Nullable Progress progress;
    private final long wallNow;

    private Health(CatalogEntry entry, @Nullable Progress progress, long wallNow) {
        this.entry = entry;
        this.progress = progress;
        this.wallNow = wallNow;
    }

    /** {@code wallNow} is when the entry and the progress were read from Redis. */
    public static Health of(CatalogEntry entry, @Nullable Progress progress, long wallNow) {
        return new Health(entry, progress, wallNow);
    }

    public @Nullable Long asOf() {
        return entry.asOf(progress);
    }

    /** Those that have not left its window, earliest first. */
    public List<Gap> gaps() {
        return entry.gaps(progress);
    }

    /** Those of a ranking's window, or of all of a rollup. None if it is whole and fresh. */
    public List<Flaw> flaws() {
        return flaws(Long.MIN_VALUE, Long.MAX_VALUE);
    }

    /** Those of a period, or of a rollup's times, from {@code from}, up to but without {@code to}. */
    public List<Flaw> flaws(long from, long to) {
        List<Flaw> flaws = new ArrayList<>();
        stale().ifPresent(message -> flaws.add(new Flaw(Flaw.Kind.STALE, message)));
        filling().ifPresent(message -> flaws.add(new Flaw(Flaw.Kind.FILLING, message)));
        gaps(from, to).forEach(gap -> flaws.add(new Flaw(Flaw.Kind.GAP, gap.explain(entry.id()))));
        Optional.ofNullable(progress)
                .map(reported -> reported.uncounted().get(field()))
                .ifPresent(message -> flaws.add(new Flaw(Flaw.Kind.UNCOUNTED, message)));
        return List.copyOf(flaws);
    }

    /**
     * A rollup's buckets in the range are sealed if they lie before this. It never passes the first instant of the range
     * that may lack events. Null for a ranking, and while {@link #asOf} is.
     */
    public @Nullable Long watermark(long from, long to) {
        CatalogEntry.RollupTerms terms = entry.rollup();
        Long asOf = asOf();
        if (terms == null || asOf == null) {
            return null;
        }
        long watermark = gaps(from, to)
                .filter(Gap::lacksTimelyEvents)
                .mapToLong(gap -> gap.first() <= from ? from : terms.buckets().start(gap.first()))
                .reduce(terms.watermark(asOf), Math::min);
        return watermark == Long.MIN_VALUE ? null : watermark;
    }

    /** Whether its job has caught up with its input, and has written all its rows. */
    public boolean isCaughtUp() {
        return asOf() != null && stale().isEmpty() && filling().isEmpty();
    }

    /** Whether no event changes the times from {@code from}, up to but without {@code to}, any more, and Redis has them whole. */
    public boolean isFinal(Closing closing, long from, long to) {
        Long closed = progress == null ? null : progress.closedThrough();
        return closed != null
                && entry.closes()
                && asOf() != null
                && filling().isEmpty()
                && to <= closing.firstOpen(closed)
                && gaps(from, to).noneMatch(Gap::lacksTimelyEvents);
    }

    private Stream<Gap> gaps(long from, long to) {
        return gaps().stream().filter(gap -> gap.touches(from, to));
    }

    private Optional<String> stale() {
        if (progress == null) {
            return Optional.empty();
        }
        String job = "The job " + Text.quoted(entry.job());
        Progress.Pace pace = progress.pace();
        if (!pace.resyncing() && !progress.aggregations().contains(field()) && !isBackfilled()) {
            return Optional.of(job + " no longer declares the " + entry.id()
                    + ", so its rows do not change. Declare it again, or remove it with podium drop.");
        }
        if (pace.ended()) {
            return Optional.empty();
        }
        long patience = MISSED_REPORTS * Math.max(LEAST_INTERVAL_MILLIS, progress.interval());
        if (wallNow - progress.writtenAt() > patience) {
            return Optional.of(job + " has not reported since " + Instant.ofEpochMilli(progress.writtenAt())
                    + ". See that it runs, and that it reaches Kafka and Redis.");
        }
        Long behind = pace.behindMillis();
        if (behind == null) {
            return pace.resyncing()
                    ? Optional.empty()
                    : Optional.of(
                            job + " has yet to show that it has caught up with its input. podium status says more.");
        }
        return behind > patience
                ? Optional.of(job + " is " + behind / 1000
                        + " s behind its input. podium status shows its lag, and what it waits for.")
                : Optional.empty();
    }

    private Optional<String> filling() {
        if (isBackfilled()) {
            return Optional.of("A backfill has yet to complete the " + entry.id()
                    + (entry.coverage().keptAsOf() == null ? "" : ", so these are its rows from before the change")
                    + ". podium status shows how far it is.");
        }
        if (progress == null || progress.pace().resyncing()) {
            return Optional.of(
                    "The job " + Text.quoted(entry.job())
                            + " has yet to write all its rows, after a start or a loss in Redis. podium status --wait waits for that.");
        }
        return Optional.empty();
    }

    /** The catalog knows first that a backfill has begun, and the progress knows last that it has ended. */
    private boolean isBackfilled() {
        Progress.Backfill backfill = progress == null ? null : progress.backfill();
        return entry.coverage().filling()
                || (backfill != null && backfill.aggregations().contains(field()));
    }

    private String field() {
        return Keys.field(entry.id());
    }
}
