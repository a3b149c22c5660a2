package dev.podium.cli.output;

import static java.util.stream.Collectors.joining;

import dev.podium.core.declaration.Fields;
import dev.podium.kafka.Announcement;
import java.util.stream.Stream;

/** A record of the feed, for a person. */
public final class MoveLines {
    private MoveLines() {}

    public static String of(Announcement record) {
        String which = Stream.of(
                        Stream.of(record.topk(), record.entity()).filter(name -> !name.equals(Fields.GLOBAL)),
                        record.dimensionValues().entrySet().stream()
                                .map(split -> split.getKey() + "=" + split.getValue()),
                        Stream.ofNullable(record.period()))
                .flatMap(parts -> parts)
                .collect(joining(" "));
        return record.isFinal()
                ? which + " is final: "
                        + record.top().stream()
                                .map(leader -> leader.place() + ". " + leader.value() + " ("
                                        + leader.metric().toPlainString() + ")")
                                .collect(joining(", "))
                : which + ": " + record.moves().stream().map(MoveLines::of).collect(joining(", "));
    }

    private static String of(Announcement.Step step) {
        return step.value()
                + (step.from() == null
                        ? " enters at " + step.to()
                        : step.to() == null ? " leaves from " + step.from() : " " + step.from() + " → " + step.to());
    }
}
