package dev.podium.local;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;

/** The settings of a broker that is its whole cluster. */
final class BrokerSettings {
    static final int NODE_ID = 1;

    private static final int MIB = 1 << 20;

    private BrokerSettings() {}

    static Map<String, String> of(Path data, int port, int controllerPort) {
        Map<String, String> settings = new HashMap<>();
        String controller = Ports.LOOPBACK + ":" + controllerPort;
        settings.put("process.roles", "broker,controller");
        settings.put("node.id", Integer.toString(NODE_ID));
        settings.put("log.dirs", data.toString());
        settings.put("listeners", "CLIENT://" + Ports.LOOPBACK + ":" + port + ",CONTROLLER://" + controller);
        settings.put("listener.security.protocol.map", "CLIENT:PLAINTEXT,CONTROLLER:PLAINTEXT");
        settings.put("inter.broker.listener.name", "CLIENT");
        settings.put("controller.listener.names", "CONTROLLER");
        settings.put("controller.quorum.voters", NODE_ID + "@" + controller);

        // Consumer groups and transactions work at once.
        settings.put("offsets.topic.num.partitions", "1");
        settings.put("offsets.topic.replication.factor", "1");
        settings.put("transaction.state.log.num.partitions", "1");
        settings.put("transaction.state.log.replication.factor", "1");
        settings.put("transaction.state.log.min.isr", "1");
        settings.put("group.initial.rebalance.delay.ms", "0");

        // Any record is taken, and kept.
        settings.put("log.retention.ms", "-1");
        // After a power cut the log should not end before the offsets that a checkpoint holds.
        settings.put("log.flush.interval.ms", "100");
        settings.put("log.flush.scheduler.interval.ms", "100");
        settings.put("log.message.timestamp.after.max.ms", Long.toString(Long.MAX_VALUE));
        settings.put("message.max.bytes", Integer.toString(2 * MIB + 1024));

        // The heap and the cores are shared with the job.
        settings.put("log.cleaner.dedupe.buffer.size", Integer.toString(2 * MIB));
        settings.put("num.network.threads", "2");
        settings.put("num.io.threads", "4");
        settings.put("background.threads", "2");

        // There is no other broker to hand partitions to, and the broker joins at the pace of its heartbeats.
        settings.put("controlled.shutdown.enable", "false");
        settings.put("broker.heartbeat.interval.ms", "200");
        // The broker dies only with its controller, so a missed heartbeat means nothing but a busy machine.
        settings.put("broker.session.timeout.ms", "3600000");
        return settings;
    }
}
