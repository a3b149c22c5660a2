package dev.podium.sink;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.podium.core.Json;
import dev.podium.core.layout.Counts;
import dev.podium.core.layout.Keys;
import dev.podium.core.layout.Progress;
import dev.podium.local.Ports;
import dev.podium.local.RedisProcess;
import dev.podium.sink.admin.Diagnosis;
import dev.podium.sink.link.Link;
import dev.podium.sink.link.WaitNote;
import dev.podium.sink.write.RowWriter;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A real writer waits, and someone with a reader's rights asks why. */
class DiagnosisTest extends SinkFixture {
    private static final Diagnosis WELL = new Diagnosis(List.of(), Map.of());

    private final RedisProcess server = open(RedisProcess.start(
            Deployment.directory(),
            0,
            "--user job on >hunter2 ~* +@all --user reader on >secret ~podium:* +info +hgetall".split(" ")));

    @Override
    String uri() {
        return server.uri().replace("//", "//job:hunter2@");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        CONFIG SET maxmemory 1             | Redis is full      | CONFIG SET maxmemory 0
        CONFIG SET min-replicas-to-write 1 | has fewer replicas | CONFIG SET min-replicas-to-write 0
        REPLICAOF 127.0.0.1 %d             | is a replica       | REPLICAOF NO ONE
        """)
    void aRedisThatTakesNoWritesShowsWhyUntilItDoes(String fault, String words, String cure) throws Exception {
        RowWriter writer = writer(lease(TOP));
        server.call(fault.formatted(Ports.free()));
        CompletableFuture<Boolean> written = inBackground(() -> write(writer, KEY, "apple", 1));

        await().untilAsserted(() ->
                assertThat(diagnosis().redis()).singleElement().asString().contains(words));

        server.call(cure);
        written.get();
        await().until(() -> diagnosis().equals(WELL));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        SET %s text                             | write rows: ZADD .*WRONGTYPE | DEL %s
        ACL SETUSER job -zadd                   | write rows: ZADD .*NOPERM    | ACL SETUSER job +zadd
        CONFIG SET maxmemory-policy allkeys-lru | the lease: .*allkeys-lru     | CONFIG SET maxmemory-policy noeviction
        """)
    void aJobThatCanWriteSomethingSaysWhyItWaitsUntilItGoesOn(String fault, String words, String cure)
            throws Exception {
        RowWriter writer = writer(lease(TOP));
        server.call(fault.formatted(KEY));
        CompletableFuture<Boolean> written = inBackground(() -> write(writer, KEY, "apple", 1));

        await().untilAsserted(() -> assertThat(diagnosis().runs().get("run1"))
                .startsWith("Waiting for Redis to ")
                .containsPattern(words)
                .doesNotContain(KEY.substring(KEY.lastIndexOf('|'))));

        server.call(cure.formatted(KEY));
        written.get();
        await().until(() -> server.call("EXISTS " + Keys.WAITING).equals(":0"));
    }

    @Test
    void aJobThatCannotStartIsShownThoughItOwnsNothing() {
        server.call("ACL SETUSER job -scan");
        CompletableFuture<Boolean> started = inBackground(() -> lease(TOP));

        await().untilAsserted(() -> assertThat(diagnosis(Set.of()).redis())
                .singleElement()
                .asString()
                .contains("run1 has yet to start", "NOPERM", "scan"));
        assertThat(started).isNotDone();
    }

    @Test
    void aRefusedPasswordIsOfferedAsTheCauseOnlyOnceAReportIsOverdue() throws Exception {
        lease(TOP);
        server.call("ACL SETUSER job resetpass >changed");
        server.call("CLIENT KILL USER job");
        awaitLog("WRONGPASS");
        assertThat(diagnosis()).isEqualTo(WELL);

        report("wall", Duration.ofSeconds(50));

        await().untilAsserted(() ->
                assertThat(diagnosis().redis()).singleElement().asString().contains("WRONGPASS"));
        assertThat(diagnosis().runs().get("run1")).contains("overdue");
    }

    @Test
    void aWaitIsLoggedAgainWhenItsReasonChanges() throws Exception {
        lease(TOP);
        server.call("ACL SETUSER job -info");
        awaitLog("NOPERM");

        server.call("ACL SETUSER job resetpass >changed");

        awaitLog("WRONGPASS");
    }

    @Test
    void aSilentJobBesideAWellRedisMayBeCutOffUnlessItReadFiles() throws Exception {
        report("wall", Duration.ofSeconds(20));
        assertThat(diagnosis()).isEqualTo(WELL);
        report("files", Duration.ofDays(1));
        assertThat(diagnosis()).isEqualTo(WELL);

        report("wall", Duration.ofSeconds(50));
        // What a task said before it ended says nothing of the present.
        new WaitNote("write rows", "OOM", 0).write(open(new Link(uri(), "test")).masters(), "run1");

        assertThat(diagnosis().redis()).isEmpty();
        assertThat(diagnosis().runs().get("run1")).contains("overdue", "stopped", "cannot reach");
    }

    private void report(String clock, Duration age) {
        long at = System.currentTimeMillis() - age.toMillis();
        Progress progress = new Progress(
                Keys.FORMAT,
                "shop",
                clock,
                at,
                at,
                0L,
                Counts.NONE,
                List.of(),
                30_000L,
                List.of(),
                null,
                null,
                Map.of(),
                Map.of(),
                new Progress.Pace(false, 0L, clock.equals("files")),
                null,
                List.of());
        Deployment.on(server, on -> on.hset(Keys.PROGRESS, "run1", Json.write(progress)));
    }

    private Diagnosis diagnosis() throws InterruptedException {
        return diagnosis(Set.of("run1"));
    }

    private Diagnosis diagnosis(Set<String> listed) throws InterruptedException {
        return Diagnosis.of(server.uri().replace("//", "//reader:secret@"), listed);
    }
}
