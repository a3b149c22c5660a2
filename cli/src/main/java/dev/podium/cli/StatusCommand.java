package dev.podium.cli;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import dev.podium.cli.terminal.Columns;
import dev.podium.cli.terminal.Terminal;
import dev.podium.core.Text;
import dev.podium.core.layout.Counts;
import dev.podium.job.options.CommandFailure;
import dev.podium.job.options.RedisOptions;
import dev.podium.reader.Declared;
import dev.podium.reader.Podium;
import dev.podium.reader.RunStatus;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "status",
        description = {"Show each ranking's owner, how fresh it is, and the job's lag and counts.", Servers.FINDS_UP},
        footer = {"  podium status", "  podium send -c shop.yaml orders.csv && podium status --wait"})
final class StatusCommand implements Subcommand {
    private static final long POLL_MILLIS = 200;

    @Option(names = "--wait", description = "First wait until everything sent so far is readable.")
    private boolean waits;

    @Option(names = "--timeout", paramLabel = "DURATION", description = "How long --wait waits (default: 10m).")
    private Duration timeout = Duration.ofMinutes(10);

    @Option(names = "--name", paramLabel = "NAME", description = "The one job that --wait waits for (default: all).")
    private @Nullable String name;

    @Mixin
    private RedisOptions redis;

    @Override
    public int execute(Terminal terminal, Map<String, String> environment) throws InterruptedException {
        Instant asked = Instant.now();
        try (Podium podium = Servers.reachRedis(redis)) {
            List<String> behind = waits ? await(terminal, podium, asked) : List.of();
            Names.all(podium).stream()
                    .collect(groupingBy(Declared::run, LinkedHashMap::new, toList()))
                    .values()
                    .forEach(run -> print(terminal, run));
            if (!behind.isEmpty()) {
                throw CommandFailure.failed("What was sent before " + asked + " is not all readable after "
                        + timeout.toSeconds() + " s. See that " + String.join(" and ", behind)
                        + " runs, or give --name or a longer --timeout.");
            }
        }
        return DONE;
    }

    /** Returns the jobs that have not caught up in time. */
    private List<String> await(Terminal terminal, Podium podium, Instant asked) throws InterruptedException {
        Map<String, CatchUp> runs = new HashMap<>();
        for (boolean first = true; ; first = false) {
            List<Declared> all = podium.declared().stream()
                    .filter(declared -> name == null || name.equals(declared.job()))
                    .toList();
            // A ranking that its run no longer declares has no asOf, so any one of a run's speaks for the run.
            Set<String> caughtUp = all.stream()
                    .filter(declared -> declared.status() != null
                            && runs.computeIfAbsent(declared.run(), run -> new CatchUp(asked))
                                    .isShownBy(declared.status(), declared.asOf()))
                    .map(Declared::run)
                    .collect(Collectors.toSet());
            List<String> behind = all.isEmpty()
                    ? List.of("the job")
                    : all.stream()
                            .filter(declared -> !caughtUp.contains(declared.run()))
                            .map(declared -> "the job " + Text.quoted(declared.job()))
                            .distinct()
                            .toList();
            if (behind.isEmpty() || Instant.now().isAfter(asked.plus(timeout))) {
                return behind;
            }
            if (first) {
                terminal.note("Waiting for " + String.join(" and ", behind) + " to report progress.");
            }
            Thread.sleep(POLL_MILLIS);
        }
    }

    private static void print(Terminal terminal, List<Declared> run) {
        Declared first = run.get(0);
        RunStatus status = first.status();
        terminal.say("Job " + first.job() + ", run " + first.run() + ": " + describe(status));
        if (status != null) {
            Summary.print(
                    terminal,
                    new Counts(status.counted(), status.skipped(), status.rejected(), status.reasons(), Map.of()),
                    List.of());
        }
        Columns columns = new Columns(List.of("", "as of", "counted", "skipped", ""));
        for (Declared declared : run) {
            columns.add(List.of(
                    Names.id(declared).toString(),
                    declared.asOf() == null ? "-" : declared.asOf().toString(),
                    Terminal.grouped(declared.counted()),
                    Terminal.grouped(declared.skipped()),
                    remarks(declared)));
        }
        columns.lines().forEach(line -> terminal.say("  " + line));
    }

    private static String describe(@Nullable RunStatus status) {
        if (status == null) {
            return "no progress reported yet.";
        }
        long age =
                Math.max(0, Duration.between(status.writtenAt(), Instant.now()).toSeconds());
        return (status.readsFiles() ? "files" : status.wallClock() ? "wall clock" : "event clock") + ", reported "
                + Terminal.grouped(age) + " s ago"
                + (status.lag() == null ? "." : ", lag " + Terminal.count(status.lag(), "offset") + ".");
    }

    private static String remarks(Declared declared) {
        Declared.Buckets buckets = declared.buckets();
        return ((declared.since() == null ? "" : "counts since " + declared.since() + "  ")
                        + (buckets == null || buckets.watermark() == null
                                ? ""
                                : "sealed before " + buckets.watermark() + "  ")
                        + (declared.warning() == null ? "" : declared.warning()))
                .strip();
    }
}
