package dev.podium.sink;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.podium.core.declaration.AggregationId;
import dev.podium.core.declaration.Kind;
import dev.podium.core.layout.CatalogEntry;
import dev.podium.core.layout.Counts;
import dev.podium.core.layout.Keys;
import dev.podium.core.layout.Progress;
import dev.podium.sink.fence.Fence;
import dev.podium.sink.fence.Mark;
import dev.podium.sink.lease.Claimant;
import dev.podium.sink.lease.Lease;
import dev.podium.sink.link.RedisTarget;
import dev.podium.sink.link.Worker;
import dev.podium.sink.write.RowChange;
import dev.podium.sink.write.RowWriter;
import dev.podium.sink.write.SetChanges;
import java.io.StringWriter;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.apache.logging.log4j.LogManager;
import org.apache.logging.log4j.core.Appender;
import org.apache.logging.log4j.core.Logger;
import org.apache.logging.log4j.core.appender.WriterAppender;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Timeout;

/** Opens leases and writers as a job's subtasks do, keeps what they log, and closes them after each test. */
@Timeout(60)
abstract class SinkFixture {
    public static final List<String> ODD =
            List.of("a|b", "a\\", "{x}", "}", "{}", "}:props", "*", "[a-z]?", "Zoë 사과 🍎", "\r\n");
    public static final CatalogEntry TOP = ranking("run1", "top");
    public static final String KEY = key(TOP, "ann");

    public final StringWriter log = new StringWriter();
    public final List<Throwable> failures = new CopyOnWriteArrayList<>();
    private final Deque<AutoCloseable> opened = new ArrayDeque<>();

    abstract String uri();

    @BeforeEach
    void keepLog() {
        Logger root = (Logger) LogManager.getRootLogger();
        Appender appender = WriterAppender.createAppender(null, null, log, "kept", false, true);
        appender.start();
        root.addAppender(appender);
        opened.push(() -> root.removeAppender(appender));
    }

    @AfterEach
    void closeAll() throws Exception {
        while (!opened.isEmpty()) {
            opened.pop().close();
        }
    }

    <T extends AutoCloseable> T open(T closeable) {
        opened.push(closeable);
        return closeable;
    }

    RedisTarget target() {
        return new RedisTarget(uri(), "shop", false);
    }

    Lease lease(CatalogEntry... entries) throws InterruptedException {
        return open(Lease.acquire(target(), List.of(entries), subtask(0, 127, true), failures::add));
    }

    Lease replace(CatalogEntry... entries) throws InterruptedException {
        return open(Lease.acquire(
                new RedisTarget(uri(), "next", true), List.of(entries), subtask(0, 127, true), failures::add));
    }

    /** The lease of a subtask of {@link #TOP}'s run that has restored its state. */
    Lease restored(int firstKeyGroup, int lastKeyGroup) throws InterruptedException {
        return open(Lease.acquire(target(), List.of(TOP), subtask(firstKeyGroup, lastKeyGroup, false), failures::add));
    }

    static Claimant subtask(int firstKeyGroup, int lastKeyGroup, boolean fresh) {
        return new Claimant("job1", firstKeyGroup, lastKeyGroup, fresh, Map.of());
    }

    /** The marks of writers that have yet to send a row. */
    static List<Mark> unwritten(Fence... fences) {
        return Stream.of(fences).map(fence -> new Mark(fence, 0)).toList();
    }

    RowWriter writer(Lease lease) throws InterruptedException {
        RowWriter writer = open(new RowWriter(target()));
        writer.writeUnder(lease.fence());
        return writer;
    }

    /** Completes when the work does. It is interrupted at the test's end. */
    CompletableFuture<Boolean> inBackground(Worker.Work work) {
        CompletableFuture<Boolean> done = new CompletableFuture<>();
        open(new Worker("test", done::completeExceptionally, () -> {
            work.run();
            done.complete(true);
        }));
        return done;
    }

    void awaitLog(String text) {
        await().until(log::toString, all -> all.contains(text));
    }

    static Fence awaitNewFence(Lease lease, Fence old) {
        return await().until(lease::fence, fence -> !fence.equals(old));
    }

    static ConditionFactory await() {
        return Awaitility.await().pollInterval(Duration.ofMillis(20)).atMost(Duration.ofSeconds(40));
    }

    static void write(RowWriter writer, String key, String member, double score) throws InterruptedException {
        writer.add(rows(key, member, score));
        writer.flush();
    }

    static SetChanges rows(String key, String member, double score) {
        return SetChanges.plain(bytes(key), List.of(RowChange.of(bytes(member), score, null)));
    }

    static byte[] bytes(String text) {
        return text.getBytes(UTF_8);
    }

    static String key(CatalogEntry entry, String entity) {
        return entry.key(entity, List.of());
    }

    static CatalogEntry ranking(String run, String name) {
        return ranking(run, name, "topk.rank");
    }

    static CatalogEntry ranking(String run, String name, String prefix) {
        AggregationId id = new AggregationId(Kind.TOPK, "shop", "purchases", name);
        List<String> none = List.of();
        return new CatalogEntry(
                Keys.FORMAT,
                id,
                run,
                "shop",
                prefix,
                "user",
                "item",
                none,
                none,
                none,
                none,
                null,
                null,
                null,
                null,
                null,
                null);
    }

    static Progress progress(long asOf, CatalogEntry... declared) {
        List<String> fields =
                Stream.of(declared).map(entry -> Keys.field(entry.id())).toList();
        return new Progress(
                Keys.FORMAT,
                "shop",
                "wall",
                asOf,
                asOf,
                0L,
                Counts.NONE,
                fields,
                null,
                List.of(),
                null,
                null,
                Map.of(),
                Map.of(),
                new Progress.Pace(false, 0L, false),
                null,
                List.of());
    }

    static Optional<Long> asOf(Deployment redis, String run) {
        return Optional.ofNullable(redis.at(Keys.PROGRESS, on -> on.hget(Keys.PROGRESS, run)))
                .map(json -> Progress.parse(json).asOf());
    }
}
