package dev.podium.job.progress;

import dev.podium.job.erasure.NoticeWatch;
import dev.podium.job.source.InputOffsets;
import java.util.Map;
import org.apache.kafka.common.KafkaException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Holds each checkpoint to the topics: how far behind it is, and whether they have lost anything. It samples their ends
 * every second, so a checkpoint has all that had arrived by the latest sample that it covers. The publisher's thread calls it.
 */
final class TopicWatch implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(TopicWatch.class);

    private final InputOffsets backlog;
    private final GapFinder gaps;
    private final LogWatch logs;
    private final NoticeWatch notices;
    private final EndOffsetSamples samples = new EndOffsetSamples();
    private @Nullable Map<String, Long> ends;
    private @Nullable CheckpointSummary looked;
    private boolean kafkaDown;

    /**
     * @param lag how many offsets lie beyond the checkpoint; null while Kafka is down
     * @param readTo all that had reached Kafka by then is counted or is part of a known gap; null if there is no such sample
     * @param explained whether it is known what lay wherever the job has passed over offsets
     * @param erasures how many values to erase lie beyond the checkpoint
     * @param unread by partition, an offset before which nothing is left to read
     */
    record Standing(
            @Nullable Long lag, @Nullable Long readTo, boolean explained, int erasures, Map<String, Long> unread) {}

    TopicWatch(InputOffsets backlog, GapFinder gaps, LogWatch logs, NoticeWatch notices) {
        this.backlog = backlog;
        this.gaps = gaps;
        this.logs = logs;
        this.notices = notices;
    }

    void sample() {
        long instant = System.currentTimeMillis();
        try {
            gaps.prepare(backlog);
            ends = backlog.ends();
            logs.checkIds(backlog.topicIds());
            notices.checkId(backlog.topicIds());
            samples.add(instant, ends);
            if (kafkaDown) {
                LOG.warn("Kafka answers again");
            }
            kafkaDown = false;
        } catch (KafkaException failure) {
            if (!kafkaDown && !Thread.currentThread().isInterrupted()) {
                LOG.warn("Waiting for Kafka: {}", failure.getMessage());
            }
            kafkaDown = true;
        }
    }

    Standing standing(CheckpointSummary covered) {
        Map<String, Long> unread = gaps.upToAccounted(firstUnread(covered));
        NoticeWatch.Ahead ahead = notices.look(unread, ends == null || kafkaDown ? Map.of() : ends);
        Long readTo = looked == null ? null : samples.latestRead(ahead.unread());
        if (readTo != null) {
            gaps.caughtUp(readTo);
        }
        Long lag = ends == null || kafkaDown
                ? null
                : ends.entrySet().stream()
                        .mapToLong(end -> Math.max(0, end.getValue() - unread.getOrDefault(end.getKey(), 0L)))
                        .sum();
        return new Standing(lag, readTo, gaps.isAccounted(covered.positions()), ahead.erasures(), unread);
    }

    /** It also compares the logs and looks for gaps, once for each checkpoint. */
    @SuppressWarnings("ReferenceEquality") // Each checkpoint has its own, also where nothing has changed.
    private Map<String, Long> firstUnread(CheckpointSummary covered) {
        if (ends != null && !kafkaDown) {
            try {
                Map<String, Long> unread = backlog.firstUnread(covered.positions(), ends);
                if (covered != looked) {
                    logs.check(covered, backlog);
                    gaps.look(covered, unread, backlog);
                    looked = covered;
                }
                return unread;
            } catch (KafkaException failure) {
                if (!Thread.currentThread().isInterrupted()) {
                    LOG.warn(
                            "The topics could not be checked for losses, so asOf waits for the next report: {}",
                            failure.getMessage());
                }
            }
        }
        return covered.positions();
    }

    @Override
    public void close() {
        notices.close();
        backlog.close();
    }
}
