package dev.podium.cli.status;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.podium.cli.options.AggregationNames;
import dev.podium.cli.output.EventSummary;
import dev.podium.cli.output.ProblemLines;
import dev.podium.cli.terminal.Terminal;
import dev.podium.cli.terminal.TextTable;
import dev.podium.core.layout.Counts;
import dev.podium.reader.Declared;
import dev.podium.reader.Problem;
import dev.podium.reader.RunStatus;
import dev.podium.sink.admin.Diagnosis;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What {@code podium status} prints, as text or as JSON. */
public record StatusReport(List<Declared> all, List<String> unreadable, Diagnosis diagnosis) {

    public void print(Terminal terminal) {
        aboutRedis().forEach(terminal::say);
        runs().forEach(run -> print(terminal, run));
    }

    public String json() {
        ObjectNode report = JsonNodeFactory.instance.objectNode();
        aboutRedis().forEach(report.putArray("redis")::add);
        ArrayNode runs = report.putArray("runs");
        runs().forEach(run -> fill(runs.addObject(), run));
        return report.toString();
    }

    private Stream<String> aboutRedis() {
        return Stream.concat(diagnosis.redis().stream(), unreadable.stream().map(reason -> reason + "."));
    }

    private Collection<List<Declared>> runs() {
        return all.stream()
                .collect(groupingBy(Declared::run, LinkedHashMap::new, toList()))
                .values();
    }

    private void print(Terminal terminal, List<Declared> run) {
        Declared first = run.get(0);
        RunStatus status = first.status();
        terminal.say("Job " + first.job() + ", run " + first.run() + ": " + describe(status));
        Optional.ofNullable(diagnosis.runs().get(first.run())).ifPresent(terminal::say);
        if (status != null) {
            status.warnings().forEach(warning -> terminal.say("Warning: " + warning));
            if (status.erasing() > 0) {
                terminal.say("Erasure: under way, with " + Terminal.count(status.erasing(), "value") + " to go.");
            } else if (!status.readsFiles()) {
                terminal.say("Erasure: none under way; any that the job had read by this report is complete.");
            }
            EventSummary.print(
                    terminal,
                    new Counts(status.counted(), status.skipped(), status.rejected(), status.reasons(), Map.of()),
                    List.of());
        }
        TextTable columns = new TextTable(List.of("", "as of", "counted", "skipped", ""));
        for (Declared declared : run) {
            columns.add(List.of(
                    AggregationNames.id(declared).toString(),
                    declared.asOf() == null ? "-" : declared.asOf().toString(),
                    Terminal.grouped(declared.counted()),
                    Terminal.grouped(declared.skipped()),
                    remarks(declared)));
        }
        columns.lines().forEach(line -> terminal.say("  " + line));
        printProblems(terminal, run);
    }

    /** Each once, since a job that has stopped gives all that it owns the same one. */
    private static void printProblems(Terminal terminal, List<Declared> run) {
        Map<Problem, List<String>> names = new LinkedHashMap<>();
        for (Declared declared : run) {
            declared.problems()
                    .forEach(problem -> names.computeIfAbsent(problem, first -> new ArrayList<>())
                            .add(declared.name()));
        }
        names.forEach((problem, of) ->
                terminal.say(ProblemLines.of(problem) + " It concerns " + String.join(", ", of) + "."));
    }

    private void fill(ObjectNode json, List<Declared> run) {
        Declared first = run.get(0);
        json.put("job", first.job())
                .put("run", first.run())
                .put("waiting", diagnosis.runs().get(first.run()));
        ArrayNode warnings = json.putArray("warnings");
        RunStatus status = first.status();
        if (status != null) {
            status.warnings().forEach(warnings::add);
            json.put("clock", status.readsFiles() ? "files" : status.wallClock() ? "wall" : "event")
                    .put("writtenAt", status.writtenAt().toString())
                    .put("lag", status.lag())
                    .put("counted", status.counted())
                    .put("skipped", status.skipped())
                    .put("rejected", status.rejected())
                    .put("erasing", status.erasing());
            ObjectNode reasons = json.putObject("reasons");
            status.reasons().forEach((reason, count) -> reasons.put(reason, count));
            ObjectNode newest = json.putObject("newestEvents");
            status.newestEvents().forEach((table, time) -> newest.put(table, time.toString()));
        }
        ArrayNode declarations = json.putArray("declarations");
        run.forEach(declared -> fill(declarations.addObject(), declared));
    }

    private static void fill(ObjectNode json, Declared declared) {
        json.put("type", AggregationNames.id(declared).kind().name())
                .put("database", declared.database())
                .put("table", declared.table())
                .put("name", declared.name())
                .put("asOf", Objects.toString(declared.asOf(), null))
                .put("since", Objects.toString(declared.since(), null))
                .put("watermark", Objects.toString(watermark(declared), null))
                .put("counted", declared.counted())
                .put("skipped", declared.skipped())
                .put("warning", declared.warning())
                .put("late", declared.late())
                .putNull("backfill")
                .putNull("gap");
        ArrayNode problems = json.putArray("problems");
        declared.problems()
                .forEach(problem ->
                        problems.addObject().put("kind", problem.kind().word()).put("message", problem.message()));
        Declared.Backfill backfill = declared.backfill();
        if (backfill != null) {
            json.putObject("backfill").put("share", backfill.share()).put("showsOldRows", backfill.showsOldRows());
        }
        Declared.Gap gap = declared.gap();
        if (gap != null) {
            json.putObject("gap")
                    .put("since", gap.since().toString())
                    .put("until", Objects.toString(gap.until(), null));
        }
    }

    private static String describe(@Nullable RunStatus status) {
        if (status == null) {
            return "no progress reported yet.";
        }
        long age =
                Math.max(0, Duration.between(status.writtenAt(), Instant.now()).toSeconds());
        return (status.readsFiles() ? "files or a stream" : status.wallClock() ? "wall clock" : "event clock")
                + ", reported "
                + Terminal.grouped(age) + " s ago"
                + (status.lag() == null ? "." : ", lag " + Terminal.count(status.lag(), "offset") + ".");
    }

    private static String remarks(Declared declared) {
        return Stream.of(
                        Optional.ofNullable(declared.backfill()).map(StatusReport::describe),
                        Optional.ofNullable(declared.gap())
                                .map(gap -> "incomplete" + (gap.until() == null ? "" : " until " + gap.until())),
                        Optional.ofNullable(declared.since()).map(since -> "counts since " + since),
                        Optional.ofNullable(watermark(declared)).map(watermark -> "sealed before " + watermark),
                        Optional.ofNullable(declared.late())
                                .filter(late -> late > 0)
                                .map(late -> Terminal.grouped(late) + " came after a close"),
                        Optional.ofNullable(declared.warning()))
                .flatMap(Optional::stream)
                .collect(joining("  "));
    }

    static String describe(Declared.Backfill backfill) {
        Double share = backfill.share();
        return "backfill: "
                + (share == null
                        ? "not reported by the job"
                        : share < 1 ? (int) (share * 100) + "% read" : "writing its rows")
                + (backfill.showsOldRows() ? ", shows its old rows meanwhile" : "");
    }

    private static @Nullable Instant watermark(Declared declared) {
        Declared.Buckets buckets = declared.buckets();
        return buckets == null ? null : buckets.watermark();
    }
}
