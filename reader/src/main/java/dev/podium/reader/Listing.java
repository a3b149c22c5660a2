package dev.podium.reader;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.podium.core.Text;
import dev.podium.core.declaration.AggregationId;
import dev.podium.core.declaration.Standings;
import dev.podium.core.layout.CatalogEntry;
import dev.podium.core.layout.Counts;
import dev.podium.core.layout.Flaw;
import dev.podium.core.layout.Gap;
import dev.podium.core.layout.Health;
import dev.podium.core.layout.Keys;
import dev.podium.core.layout.PeriodTerms;
import dev.podium.core.layout.Progress;
import dev.podium.core.layout.Scoring;
import dev.podium.core.window.Closing;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * One ranking or rollup in the catalog, with the progress of its run if that has written any. Its health is that of the
 * moment when they were read, so the age of a copy never counts against the job.
 *
 * @param period the one that is read, which the problems are then of
 */
record Listing(
        CatalogEntry entry,
        @Nullable Progress progress,
        Health health,
        List<Problem> problems,
        @Nullable PeriodCalendar calendar,
        @Nullable Period period)
        implements Answer {
    static Listing of(CatalogEntry entry, @Nullable Progress progress, long readAt) {
        Health health = Health.of(entry, progress, readAt);
        PeriodTerms terms = entry.periods();
        return new Listing(
                entry,
                progress,
                health,
                problems(health.flaws()),
                terms == null ? null : new PeriodCalendar(entry, terms, progress),
                null);
    }

    /** As a read of a period has it. With null that is the present one, if it has periods. */
    Listing in(@Nullable String named) {
        if (calendar == null && named == null) {
            return this;
        }
        return in(requireCalendar().find(requireNonNullElse(named, PeriodCalendar.NOW), health));
    }

    private Listing in(Period found) {
        return new Listing(entry, progress, health, problems(found.from(), found.to()), calendar, found);
    }

    /**
     * As a comparison with a period of another ranking has it. {@code now} is the time at which that one was picked.
     *
     * @param picked the text that gave the other's period
     * @param named its own period. Without one it is read at the same instant, or else in its period that holds all of the other's
     */
    Listing alongside(Listing other, String picked, Period theirs, @Nullable String named) {
        PeriodCalendar source = other.requireCalendar();
        LongSupplier then = () -> source.lastStoodFor(picked, theirs);
        if (named != null || source.isInstant(picked)) {
            return in(requireCalendar().find(requireNonNullElse(named, picked), health, then));
        }
        Period found = requireCalendar().find(theirs.from().toString(), health);
        if (found.to().isBefore(theirs.to())) {
            throw new InvalidReadException("no one period of the " + entry.id() + " holds " + Text.quoted(theirs.name())
                    + "; give versus a period too");
        }
        return in(found);
    }

    List<Period> periods(int limit) {
        return requireCalendar().list(limit, health);
    }

    /** Whether its period is final by a later report of its run. */
    boolean staysFinal(@Nullable String report) {
        Period read = requireNonNull(period);
        return report != null
                && requireCalendar()
                        .isFinal(
                                read.from().toEpochMilli(),
                                read.to().toEpochMilli(),
                                Health.of(entry, Progress.parse(report), System.currentTimeMillis()));
    }

    /** Of a range of a rollup. */
    boolean isFinal(Instant from, Instant to) {
        CatalogEntry.RollupTerms terms = requireNonNull(entry.rollup());
        CatalogEntry.Close close = terms.close();
        return close != null
                && health.isFinal(
                        new Closing(terms.buckets().makingUp(close.every()), close.afterMillis()),
                        from.toEpochMilli(),
                        to.toEpochMilli());
    }

    private PeriodCalendar requireCalendar() {
        if (calendar == null) {
            throw new InvalidReadException(entry.id() + " has no periods; leave the period out");
        }
        return calendar;
    }

    @Override
    public @Nullable Instant asOf() {
        return instant(health.asOf());
    }

    /** Whether time alone has changed what is wrong with it. Only a new reading can tell if the job has reported meanwhile. */
    boolean isOutdatedAt(long now) {
        return !problems(Health.of(entry, progress, now).flaws()).equals(problems);
    }

    /** Those of a period, or of a range of a rollup. */
    List<Problem> problems(Instant from, Instant to) {
        return problems(health.flaws(from.toEpochMilli(), to.toEpochMilli()));
    }

    private static List<Problem> problems(List<Flaw> flaws) {
        return flaws.stream()
                .map(flaw -> new Problem(Problem.Kind.valueOf(flaw.kind().name()), flaw.message()))
                .toList();
    }

    /** The instant as of which a ranking that fades is read, given what {@link Keys#clock} has. */
    long fadedTo(@Nullable Double runsClock) {
        if (entry.scoring().wallClock()) {
            return System.currentTimeMillis();
        }
        // The rows that a backfill keeps stand still, while their run's clock moves on.
        Long now =
                runsClock == null || entry.coverage().filling() ? health.asOf() : Long.valueOf(runsClock.longValue());
        if (now == null) {
            throw new UnavailableException(
                    "the " + entry.id() + " fades by its job's clock, which the job has yet to report", null);
        }
        return now;
    }

    /** That of a range of a rollup. Null while {@link #asOf} is. */
    @Nullable
    Instant watermark(Instant from, Instant to) {
        return instant(health.watermark(from.toEpochMilli(), to.toEpochMilli()));
    }

    /** The first bucket that a rollup still keeps. Null if it keeps all, or if its clock is not known. */
    @Nullable
    Instant oldestBucket() {
        Instant now = progress != null && progress.onWallClock() ? Instant.now() : asOf();
        return !entry.expires() || now == null ? null : Instant.ofEpochMilli(entry.oldestKept(now.toEpochMilli()));
    }

    /** Whether what is past its retention goes by a clock that may be ahead of {@link #asOf}, and that only {@link Keys#clock} tells. */
    boolean expiresByItsRun() {
        return entry.expires()
                && progress != null
                && !progress.onWallClock()
                && !entry.coverage().filling()
                && (progress.pace().resyncing() || progress.aggregations().contains(Keys.field(entry.id())));
    }

    Declared describe() {
        AggregationId id = entry.id();
        CatalogEntry.RollupTerms terms = entry.rollup();
        Counts.Tally tally =
                progress == null ? null : progress.counts().aggregations().get(Keys.field(id));
        return new Declared(
                id.database(),
                id.table(),
                id.name(),
                entry.global() ? null : entry.entity(),
                entry.dimension(),
                List.copyOf(entry.splits()),
                List.copyOf(entry.properties()),
                List.copyOf(entry.dedupeFields()),
                List.copyOf(entry.description()),
                terms == null
                        ? null
                        : new Declared.Buckets(
                                Interval.valueOf(terms.grain().name()),
                                ZoneId.of(terms.timezone()),
                                oldestBucket(),
                                instant(health.watermark(Long.MIN_VALUE, Long.MAX_VALUE)),
                                terms.startsAt().days(),
                                terms.startsAt().minutes()),
                entry.job(),
                entry.run(),
                instant(entry.since()),
                asOf(),
                tally == null ? 0 : tally.counted(),
                tally == null ? 0 : tally.skipped(),
                tally == null ? null : tally.warning().orElse(null),
                progress == null ? null : status(progress),
                backfill(),
                gap(),
                terms == null ? metric(entry.scoring()) : null,
                problems,
                calendar != null,
                progress == null || !entry.closes()
                        ? null
                        : progress.counts().routingOf(id).late());
    }

    /** False if Redis has since lost data, lists it otherwise, tells of a gap or may have dropped its first bucket, so that the range's watermark no longer holds. */
    boolean isConfirmedBy(Listing later, Instant from, Instant to) {
        Instant promised = watermark(from, to);
        Instant kept = later.watermark(from, to);
        Instant oldest = later.oldestBucket();
        return entry.equals(later.entry)
                && (oldest == null || !from.isBefore(oldest))
                && (!isFinal(from, to) || later.isFinal(from, to))
                && (promised == null || (kept != null && !kept.isBefore(promised)));
    }

    /** The catalog knows first, both that a backfill has begun and that its reading has ended. */
    private Declared.@Nullable Backfill backfill() {
        Progress.Backfill reported = progress == null ? null : progress.backfill();
        Double share =
                reported != null && reported.aggregations().contains(Keys.field(entry.id())) ? reported.share() : null;
        if (entry.coverage().filling()) {
            return new Declared.Backfill(share, entry.coverage().keptAsOf() != null);
        }
        return share == null ? null : new Declared.Backfill(1.0, false);
    }

    private Declared.@Nullable Gap gap() {
        return health.gaps().stream()
                .max(Comparator.comparingLong(Gap::since))
                .map(gap -> new Declared.Gap(Instant.ofEpochMilli(gap.since()), instant(gap.until())))
                .orElse(null);
    }

    private static Declared.Metric metric(Scoring scoring) {
        Long halfLife = scoring.halfLifeMillis();
        return new Declared.Metric(
                scoring.type().name(),
                scoring.ascending(),
                halfLife == null ? null : Duration.ofMillis(halfLife),
                scoring.keep(),
                Optional.ofNullable(scoring.tieBreak())
                        .map(Standings.TieBreak::field)
                        .orElse(null));
    }

    private static RunStatus status(Progress progress) {
        Counts counts = progress.counts();
        Map<String, Instant> newest = new TreeMap<>();
        progress.newest().forEach((table, time) -> newest.put(table, Instant.ofEpochMilli(time)));
        return new RunStatus(
                progress.onWallClock(),
                progress.readsFiles(),
                Instant.ofEpochMilli(progress.writtenAt()),
                progress.lag(),
                counts.counted(),
                counts.skipped(),
                counts.rejected(),
                Collections.unmodifiableMap(counts.reasons()),
                List.copyOf(progress.warnings()),
                progress.erasure() == null ? 0 : progress.erasure().waiting(),
                Collections.unmodifiableMap(newest));
    }

    private static @Nullable Instant instant(@Nullable Long millis) {
        return millis == null ? null : Instant.ofEpochMilli(millis);
    }
}
