package dev.podium.sink;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.podium.local.RedisProcess;
import dev.podium.sink.catalog.ProgressBoard;
import dev.podium.sink.fence.Fence;
import dev.podium.sink.lease.Lease;
import dev.podium.sink.link.Link;
import dev.podium.sink.write.RowWriter;
import io.lettuce.core.api.sync.RedisCommands;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A server's replication id changes both when it can have lost writes and when it cannot. */
class ReplicationTest extends SinkFixture {
    private final RedisProcess master = server();
    private final RedisProcess other = server();

    @Override
    String uri() {
        return master.uri();
    }

    @Test
    void aReplicaThatComesAndGoesStartsNoResync() throws Exception {
        Lease lease = lease(TOP);
        Fence before = lease.fence();
        String alone = info(master, "master_replid");

        follow(other, master);
        String followed = info(master, "master_replid");
        Deployment.on(master, on -> on.configSet("repl-backlog-ttl", "1"));
        other.kill();
        await().until(() -> info(master, "repl_backlog_active").equals("0"));

        assertThat(List.of(alone, followed, info(master, "master_replid"))).doesNotHaveDuplicates();
        assertThat(open(new ProgressBoard(target())).publish(progress(5, TOP), unwritten(before)))
                .isTrue();
        await().until(() -> lease.progress() != null
                && Long.valueOf(5).equals(lease.progress().asOf()));
        assertThat(lease.fence()).isEqualTo(before);
    }

    /** The same process is the master again and has the lease, but it has taken the data of a replica that lagged. */
    @ParameterizedTest
    @ValueSource(strings = {"its statistics", "its backlog"})
    void aFailoverAndBackThatNoOneSawIsNoticedThoughTheServerForgets(String forgotten) throws Exception {
        Lease lease = lease(TOP);
        lease.close();
        follow(other, master);
        Deployment.on(other, RedisCommands::replicaofNoOne);
        try (RowWriter writer = writer(lease)) {
            write(writer, KEY, "lost", 1);
        }

        follow(master, other);
        Deployment.on(master, RedisCommands::replicaofNoOne);
        if (forgotten.equals("its statistics")) {
            Deployment.on(master, RedisCommands::configResetstat);
        } else {
            Deployment.on(master, on -> on.configSet("repl-backlog-ttl", "1"));
            await().until(() -> info(master, "repl_backlog_active").equals("0"));
        }

        assertThat(new Deployment("own", List.of(master)).scores(KEY)).isEmpty();
        assertThat(lease.fence().isRecorded(open(new Link(uri(), "test")).masters()))
                .isTrue();
        assertThat(open(new ProgressBoard(target())).publish(progress(5, TOP), unwritten(lease.fence())))
                .isFalse();
    }

    private RedisProcess server() {
        return open(RedisProcess.start(Deployment.directory(), 0, "--repl-diskless-sync", "no"));
    }

    private static void follow(RedisProcess replica, RedisProcess leader) {
        Deployment.on(replica, on -> on.replicaof("127.0.0.1", leader.port()));
        await().until(() -> info(replica, "master_link_status").equals("up"));
    }

    private static String info(RedisProcess server, String field) {
        return Deployment.on(server, on -> on.info("replication")).replaceAll("(?s).*\n" + field + ":(\\w*).*", "$1");
    }
}
