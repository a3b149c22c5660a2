package dev.podium.flink;

import static java.util.Objects.requireNonNull;

import dev.podium.core.Json;
import dev.podium.core.declaration.Declarations;
import dev.podium.core.declaration.Table;
import dev.podium.job.Pipeline;
import dev.podium.job.internals.JobGraphs;
import dev.podium.job.plan.Clock;
import dev.podium.job.plan.Consent;
import dev.podium.job.plan.Run;
import dev.podium.job.source.InputDescription;
import dev.podium.job.source.Message;
import dev.podium.job.source.MovesOutput;
import dev.podium.job.source.ObjectEvents;
import dev.podium.sink.link.RedisTarget;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.jspecify.annotations.Nullable;

/**
 * Adds Podium's stages to streams of your own, and so keeps their rankings and rollups in Redis. It changes none of the
 * job's settings.
 *
 * <p>The stages cannot see what waits before them, so they take it from the streams' watermarks: {@code asOf} never passes
 * those. Without watermarks there is no {@code asOf}, no bucket of a rollup is sealed, and answers are stale.
 */
public final class PodiumStages {

    private final Declarations declarations;
    private final Map<String, Events<?>> feeds = new HashMap<>();
    private Clock clock = Clock.WALL;
    private Duration progressInterval = Duration.ofSeconds(5);
    private boolean replace;
    private boolean fromNow;
    private @Nullable DataStream<Moves> moves;

    private PodiumStages(Declarations declarations) {
        this.declarations = declarations;
    }

    /** Reads the declarations at once, and throws an {@link IllegalArgumentException} with every error in them. */
    public static PodiumStages declaredIn(Path file) {
        return new PodiumStages(Declarations.read(file));
    }

    /** Takes the text of the declarations, as from a resource in the job's jar. */
    public static PodiumStages declaredAs(String yaml) {
        return new PodiumStages(Declarations.parse("podium.yaml", yaml));
    }

    /**
     * Gives a table its events. Each declared table needs one stream.
     *
     * @param table {@code database.table}
     * @throws IllegalArgumentException if the table is not declared, or reads a field that the events lack
     */
    public PodiumStages feed(String table, Events<?> events) {
        Table declared = ObjectEvents.table(declarations, table);
        if (declared.history() != null || declared.format() != Table.Format.JSON) {
            throw new IllegalArgumentException(table
                    + " has a history or the format debezium, which only a job that reads Kafka itself can"
                    + " follow. Take the key out.");
        }
        events.checkFit(declared);
        if (feeds.putIfAbsent(table, events) != null) {
            throw new IllegalArgumentException(table + " is fed twice. Give it the union of the streams.");
        }
        return this;
    }

    /** Makes {@code now} the greatest time in any event, and not the system's. */
    public PodiumStages eventClock() {
        clock = Clock.EVENT;
        return this;
    }

    /**
     * As {@code --progress-interval}: how often {@code asOf} is renewed, by default every 5 s. On the wall clock, answers
     * are stale while the watermarks are more than three of these behind.
     */
    public PodiumStages progressInterval(Duration interval) {
        if (interval.isNegative() || interval.isZero()) {
            throw new IllegalArgumentException("The progress interval must be more than 0.");
        }
        progressInterval = interval;
        return this;
    }

    /** As {@code --replace}: clears the rankings first if another run owns them, where the job would otherwise fail. */
    public PodiumStages replace() {
        replace = true;
        return this;
    }

    /** As {@code --from-now}: lets a ranking that is new to the job's state count from now on. */
    public PodiumStages fromNow() {
        fromNow = true;
        return this;
    }

    /**
     * Adds the stages, and returns the events that they reject.
     *
     * @param name the prefix of their uids, and the owner of their rankings. It must be the only one in the job, and stay
     *     the same from one savepoint to the next
     * @throws IllegalStateException if a table is not fed, or a setting of the job would break a guarantee
     */
    public DataStream<Rejected> writeTo(String redisUri, String name) {
        if (name.isBlank()) {
            throw new IllegalArgumentException("The name is the prefix of the uids, and cannot be blank.");
        }
        Run run = new Run(
                Run.newId(),
                declarations,
                clock,
                new RedisTarget(redisUri, name, replace),
                new Consent(fromNow, false, false),
                progressInterval);
        List<String> unfed = declarations.tables().stream()
                .map(Table::fullName)
                .filter(table -> !feeds.containsKey(table))
                .toList();
        if (!unfed.isEmpty()) {
            throw new IllegalStateException("No stream feeds " + String.join(", ", unfed) + ".");
        }
        StreamExecutionEnvironment env = feeds.values().iterator().next().environment();
        Settings.refusal(env.getConfiguration()).ifPresent(reason -> {
            throw new IllegalStateException(reason);
        });

        String prefix = name + ": ";
        DataStream<Message> messages = declarations.tables().stream()
                .<DataStream<Message>>map(table -> requireNonNull(feeds.get(table.fullName()))
                        .messages(table)
                        .name(prefix + "Fields of " + table.fullName())
                        .uid(prefix + "fields " + table.fullName()))
                .reduce(DataStream::union)
                .orElseThrow();
        // Chained to the user's operators, the first stage could get other key groups than those that it sends the time
        // to. And each of its subtasks must hear from all of theirs, since some may end before the others.
        Pipeline.Outputs outputs = Pipeline.stages(
                messages.rebalance(),
                env.getParallelism(),
                new Streams(ObjectEvents.supply(declarations).tables(), JobGraphs.isBounded(messages)),
                run,
                prefix);
        DataStream<String> announced = outputs.moves();
        moves = announced == null
                ? null
                : announced
                        .map(line -> Json.read(line, Moves.class), Moves.TYPE)
                        .name(prefix + "Moves")
                        .uid(prefix + "moves");
        return outputs.rejected()
                .map(line -> Json.read(line, Rejected.class))
                .name(prefix + "Rejected")
                .uid(prefix + "rejected");
    }

    /**
     * The feed of the rankings with {@code notify}, from the stages that {@link #writeTo} has added. After a restore it goes on from the
     * checkpoint, as any stream does.
     *
     * @throws IllegalStateException before {@link #writeTo}, or if no ranking has {@code notify}
     */
    public DataStream<Moves> moves() {
        if (moves == null) {
            throw new IllegalStateException(declarations.hasFeed() ? "Call writeTo first." : "No ranking has notify.");
        }
        return moves;
    }

    private record Streams(Map<String, List<String>> tables, boolean mayEnd) implements InputDescription {
        @Override
        public Optional<MovesOutput> moves() {
            return Optional.of(MovesOutput.STREAM);
        }

        @Override
        public boolean hasWatermarks() {
            return true;
        }
    }
}
