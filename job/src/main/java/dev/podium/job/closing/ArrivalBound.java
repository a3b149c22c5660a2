package dev.podium.job.closing;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * What is known of when the unread records of one partition reached Kafka. Instants are epoch milliseconds.
 *
 * @param next the offset after the last record that was read
 * @param floor none came before this
 * @param steps by offset
 * @param read whether the subtask that says so has read the partition since it started
 */
public record ArrivalBound(long next, long floor, List<Step> steps, boolean read) {
    /** The partition ended here at an instant, so the records from here on came later. */
    public record Step(long offset, long instant) {}

    static ArrivalBound of(long floor) {
        return new ArrivalBound(0, floor, List.of(), false);
    }

    /** No record from this offset on came earlier. */
    long at(long offset) {
        return steps.stream()
                .filter(step -> step.offset <= offset)
                .mapToLong(Step::instant)
                .reduce(floor, Math::max);
    }

    /** All that both know. */
    ArrivalBound and(ArrivalBound other) {
        long further = Math.max(next, other.next);
        Map<Long, Long> later = new TreeMap<>();
        Stream.concat(steps.stream(), other.steps.stream())
                .filter(step -> step.offset > further)
                .forEach(step -> later.merge(step.offset, step.instant, Math::max));
        return new ArrivalBound(
                further,
                Math.max(at(further), other.at(further)),
                later.entrySet().stream()
                        .map(step -> new Step(step.getKey(), step.getValue()))
                        .toList(),
                false);
    }
}
