package dev.podium.cli;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import dev.podium.cli.terminal.Columns;
import dev.podium.cli.terminal.Terminal;
import dev.podium.core.layout.Counts;
import dev.podium.job.options.CommandFailure;
import dev.podium.job.options.RedisOptions;
import dev.podium.reader.Declared;
import dev.podium.reader.Podium;
import dev.podium.reader.RunStatus;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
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

    @Mixin
    private RedisOptions redis;

    @Override
    public int execute(Terminal terminal, Map<String, String> environment) throws InterruptedException {
        Instant asked = Instant.now();
        try (Podium podium = Servers.reachRedis(redis)) {
            boolean readable = !waits || await(terminal, podium, asked);
            Names.all(podium).stream()
                    .collect(groupingBy(Declared::run, LinkedHashMap::new, toList()))
                    .values()
                    .forEach(run -> print(terminal, run));
            if (!readable) {
                throw CommandFailure.failed("What was sent before " + asked + " is not all readable after "
                        + timeout.toSeconds() + " s. See that the job runs, or give a longer --timeout.");
            }
        }
        return DONE;
    }

    private boolean await(Terminal terminal, Podium podium, Instant asked) throws InterruptedException {
        CatchUp catchUp = new CatchUp(asked);
        for (boolean first = true; !catchUp.isShownBy(podium.declared()); first = false) {
            if (Instant.now().isAfter(asked.plus(timeout))) {
                return false;
            }
            if (first) {
                terminal.note("Waiting for the job to report its progress.");
            }
            Thread.sleep(POLL_MILLIS);
        }
        return true;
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
        return (status.wallClock() ? "wall" : "event") + " clock, reported " + Terminal.grouped(age) + " s ago"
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
