package dev.podium.job.progress;

import static java.util.Objects.requireNonNullElse;

import dev.podium.core.declaration.Aggregation;
import dev.podium.core.layout.Counts;
import dev.podium.core.layout.Keys;
import dev.podium.core.layout.Progress;
import dev.podium.job.closing.Arrivals;
import dev.podium.job.erasure.NoticeWatch;
import dev.podium.job.plan.Run;
import dev.podium.job.source.InputOffsets;
import dev.podium.sink.catalog.ProgressBoard;
import dev.podium.sink.link.Worker;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.apache.flink.metrics.MetricGroup;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Records progress in Redis, on a thread of its own so that it goes on when the job is idle.
 *
 * <p>On the wall clock, {@code asOf} is the latest instant up to which the last completed checkpoint has all the input, and no
 * later than that checkpoint's refreshes.
 */
final class ProgressPublisher implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(ProgressPublisher.class);
    private static final long SAMPLE_MILLIS = 1000;
    private static final Duration LAST_WORD = Duration.ofSeconds(30);

    private final Run run;
    private final Duration checkpointInterval;
    private final Semaphore news = new Semaphore(0);
    private final CountDownLatch ended = new CountDownLatch(1);
    private final Set<String> warned = new HashSet<>();
    private final Warnings warnings;
    private final GapFinder gaps;
    private final Worker worker;
    private volatile @Nullable CheckpointSummary latest;
    private volatile @Nullable CheckpointSummary last;
    private volatile @Nullable Progress published;
    private volatile @Nullable CheckpointSummary recorded;
    private long highestAsOf = Long.MIN_VALUE;
    private List<String> filling = List.of();
    private long closedThrough = Long.MIN_VALUE;

    ProgressPublisher(
            Run run,
            InputOffsets.@Nullable Opener backlog,
            GapFinder gaps,
            LogWatch logs,
            NoticeWatch notices,
            Duration checkpointInterval,
            MetricGroup metrics,
            Consumer<Throwable> onFailure) {
        this.run = run;
        this.gaps = gaps;
        this.checkpointInterval = checkpointInterval;
        this.warnings = new Warnings(run, backlog);
        long started = System.currentTimeMillis();
        metrics.gauge(
                "asOfAgeMillis",
                () -> System.currentTimeMillis()
                        - Optional.ofNullable(published).map(Progress::asOf).orElse(started));
        metrics.gauge(
                "lag", () -> Optional.ofNullable(published).map(Progress::lag).orElse(0L));
        metrics.gauge(
                "backfillShare",
                () -> Optional.ofNullable(latest)
                        .filter(covered -> !covered.unpublished().isEmpty())
                        .map(CheckpointSummary::backfillShare)
                        .orElse(1.0));
        metrics.gauge(
                "backfilling",
                () -> Optional.ofNullable(latest)
                        .map(covered -> covered.unpublished().size())
                        .orElse(0));
        metrics.gauge(
                "erasing",
                () -> Optional.ofNullable(published)
                        .map(Progress::erasure)
                        .map(Progress.Erasure::waiting)
                        .orElse(0));
        this.worker = new Worker("podium-progress", onFailure, () -> work(backlog, logs, notices));
    }

    /** Tells of a completed checkpoint. */
    void offer(CheckpointSummary covered) {
        latest = covered;
        news.release();
    }

    /** Tells of the last checkpoint, and returns whether it was recorded within a while. */
    boolean finishWith(CheckpointSummary covered) throws InterruptedException {
        last = covered;
        news.release();
        return ended.await(LAST_WORD.toMillis(), TimeUnit.MILLISECONDS) && covered.equals(recorded);
    }

    private void work(InputOffsets.@Nullable Opener opener, LogWatch logs, NoticeWatch notices)
            throws InterruptedException {
        try (ProgressBoard board = new ProgressBoard(run.redis());
                TopicWatch topics = opener == null ? null : new TopicWatch(opener.open(), gaps, logs, notices)) {
            while (true) {
                if (topics != null) {
                    topics.sample();
                }
                CheckpointSummary ending = last;
                CheckpointSummary covered = ending != null ? ending : latest;
                if (covered != null && (ending != null || isDue(covered))) {
                    publish(board, covered, topics == null ? null : topics.standing(covered), ending != null);
                }
                if (ending != null) {
                    return;
                }
                if (news.tryAcquire(pause(), TimeUnit.MILLISECONDS)) {
                    news.drainPermits();
                }
            }
        } finally {
            ended.countDown();
        }
    }

    /** Until the next sample, or the next report if that is due sooner. */
    private long pause() {
        Progress before = published;
        long interval = run.progressInterval().toMillis();
        long left = before == null ? 0 : before.writtenAt() + interval - System.currentTimeMillis();
        return Math.min(SAMPLE_MILLIS, left > 0 ? left : interval);
    }

    /** Readers who have no {@code asOf} get one as soon as there is one; after that it is renewed at the interval. */
    private boolean isDue(CheckpointSummary covered) {
        Progress before = published;
        CheckpointSummary told = recorded;
        return before == null
                || told == null
                || !covered.unpublished().equals(told.unpublished())
                || covered.erasing() != told.erasing()
                || covered.holdsAsOf() != told.holdsAsOf()
                || !covered.uncounted().keySet().equals(told.uncounted().keySet())
                || (covered.takenAt() != told.takenAt()
                        && !Objects.equals(before.pace().behindMillis(), 0L))
                || System.currentTimeMillis() - before.writtenAt()
                        >= run.progressInterval().toMillis()
                || (covered.refreshedTo() != null
                        && (before.asOf() == null || !covered.fences().equals(told.fences())));
    }

    /** {@code standing} is null unless the input is Kafka. */
    private void publish(
            ProgressBoard board, CheckpointSummary covered, TopicWatch.@Nullable Standing standing, boolean isLast)
            throws InterruptedException {
        Long asOf = covered.refreshedTo();
        Long lag = standing == null || !covered.isSettled() || covered.holdsAsOf() ? null : standing.lag();
        if (asOf != null) {
            asOf = asFarAsRead(asOf, covered, standing);
        }
        if (covered.holdsAsOf()) {
            asOf = null;
        }
        if (covered.refreshedTo() != null && highestAsOf > requireNonNullElse(asOf, Long.MIN_VALUE)) {
            asOf = highestAsOf;
        }
        Long closed = Arrivals.closedThrough(covered.arrivals(), standing == null ? Map.of() : standing.unread());
        if (closed != null && asOf != null) {
            closedThrough = Math.max(closedThrough, Math.min(closed, asOf));
            gaps.closedThrough(closedThrough);
        }
        // The rows that a backfill has given a lookup may still be on their way.
        List<String> unpublished =
                covered.holdsAsOf() && covered.unpublished().isEmpty() ? filling : covered.unpublished();
        filling = unpublished;
        gaps.noteUnseen(covered.counts());
        int erasing = covered.erasing() + (standing == null ? 0 : standing.erasures());
        Progress progress = new Progress(
                Keys.FORMAT,
                run.redis().job(),
                standing == null ? "files" : run.clock().followsSystem() ? "wall" : "event",
                asOf,
                System.currentTimeMillis(),
                lag,
                covered.counts(),
                run.declarations().aggregations().stream()
                        .map(aggregation -> Keys.field(aggregation.id()))
                        .filter(field -> !unpublished.contains(field))
                        .toList(),
                run.progressInterval().toMillis(),
                warnings.of(covered),
                unpublished.isEmpty() ? null : new Progress.Backfill(unpublished, covered.backfillShare()),
                erasing == 0 ? null : new Progress.Erasure(erasing),
                gaps.openAt(asOf),
                covered.uncounted(),
                new Progress.Pace(
                        !covered.isSettled() || (run.clock().isExact() && !isLast),
                        behind(covered, standing),
                        isLast && standing == null && !run.clock().followsSystem()),
                asOf == null || closedThrough == Long.MIN_VALUE ? null : closedThrough,
                List.of());
        if (board.publish(progress, covered.marks())) {
            published = progress;
            recorded = covered;
            highestAsOf = requireNonNullElse(asOf, highestAsOf);
        }
        // A job on files says this in its summary.
        if (standing != null) {
            warnOfSkips(covered.counts().withoutValues());
        }
    }

    /** The clock's time, held back to what the input is known to have given. Null if that is nothing yet. */
    private @Nullable Long asFarAsRead(long clock, CheckpointSummary covered, TopicWatch.@Nullable Standing standing) {
        SubtaskReport.Watermark watermark = covered.watermark();
        if (watermark != null) {
            return watermark.time() == Long.MIN_VALUE ? null : Math.min(clock, watermark.time());
        }
        if (standing == null) {
            return clock;
        }
        if (!run.clock().followsSystem()) {
            return standing.explained() ? clock : null;
        }
        Long readTo = standing.readTo();
        return readTo == null ? null : Math.min(clock, run.clock().wallTime(readTo));
    }

    /** How long input had waited at the checkpoint, or else how late the next checkpoint is. */
    private @Nullable Long behind(CheckpointSummary covered, TopicWatch.@Nullable Standing standing) {
        SubtaskReport.Watermark watermark = covered.watermark();
        long readTo = covered.takenAt();
        if (standing != null) {
            Long sampled = standing.readTo();
            if (sampled == null) {
                return null;
            }
            readTo = sampled + 2 * SAMPLE_MILLIS;
        } else if (watermark != null && !watermark.idle()) {
            if (watermark.time() == Long.MIN_VALUE) {
                return null;
            }
            readTo = run.clock().followsSystem() ? Math.min(readTo, watermark.time()) : readTo;
        }
        long late = System.currentTimeMillis() - covered.takenAt() - 2 * checkpointInterval.toMillis();
        return Math.max(0, Math.max(covered.takenAt() - readTo, late));
    }

    private void warnOfSkips(Counts counts) {
        for (Aggregation aggregation : run.declarations().aggregations()) {
            String field = Keys.field(aggregation.id());
            Optional.ofNullable(counts.aggregations().get(field))
                    .flatMap(Counts.Tally::warning)
                    .filter(warning -> warned.add(field))
                    .ifPresent(warning -> LOG.warn("The {} {}", aggregation.id(), warning));
        }
    }

    @Override
    public void close() {
        worker.close();
    }
}
