package dev.podium.job;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.podium.kafka.Announcement;
import dev.podium.kafka.TopicTail;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Reads what a job has announced. */
final class Feeds {
    private Feeds() {}

    /** By Redis key, oldest first. */
    static Map<String, List<Announcement>> read(LiveJob job) {
        Map<String, List<Announcement>> records = new HashMap<>();
        try (TopicTail tail = new TopicTail(job.client, job.topics.moves())) {
            tail.seek(Instant.EPOCH);
            tail.readToEnd(
                    record -> records.computeIfAbsent(new String(record.key(), UTF_8), first -> new ArrayList<>())
                            .add(Announcement.parse(record.value())));
        }
        return records;
    }

    /** Those of each record, as {@code bo 1>2 ann 2>null}. */
    static List<String> moves(LiveJob job, String key) {
        return read(job).getOrDefault(key, List.of()).stream()
                .map(record -> record.moves().stream()
                        .map(step -> step.value() + " " + step.from() + ">" + step.to())
                        .collect(joining(" ")))
                .toList();
    }
}
