package dev.podium.local;

import java.nio.channels.ServerSocketChannel;
import java.time.Duration;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
import kafka.server.BrokerServer;
import kafka.server.ControllerServer;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import kafka.server.SharedServer;
import kafka.server.StandardFaultHandlerFactory;
import org.apache.kafka.common.errors.BrokerIdNotRegisteredException;
import org.apache.kafka.common.message.RequestHeaderData;
import org.apache.kafka.common.metrics.Metrics;
import org.apache.kafka.common.security.auth.KafkaPrincipal;
import org.apache.kafka.common.utils.Time;
import org.apache.kafka.controller.Controller;
import org.apache.kafka.controller.ControllerRequestContext;
import org.apache.kafka.raft.QuorumConfig;
import org.apache.kafka.server.ServerSocketFactory;
import org.slf4j.LoggerFactory;

/**
 * A controller and a broker, started one after the other as {@link KafkaRaftServer} does, with one step between: the
 * broker's last registration is withdrawn. A new broker would otherwise wait for the old one's session to time out,
 * and a session short enough for that would also expire under load.
 */
final class KraftNode {
    private static final Duration ELECTION_TIMEOUT = Duration.ofMinutes(1);

    private final ControllerServer controller;
    private final BrokerServer broker;

    /** The controller takes a socket that is bound already: if its port were taken meanwhile, it would end the JVM. */
    KraftNode(KafkaConfig config, ServerSocketChannel ofController) {
        var storage = KafkaRaftServer.initializeLogDirs(config, LoggerFactory.getLogger(KraftNode.class), "");
        SharedServer shared = new SharedServer(
                config,
                storage._1(),
                Time.SYSTEM,
                new Metrics(),
                CompletableFuture.completedFuture(
                        QuorumConfig.parseVoterConnections(config.quorumConfig().voters())),
                List.of(),
                new StandardFaultHandlerFactory(),
                (listener, address, backlog, buffer) -> listener.equals("CONTROLLER")
                        ? ofController
                        : ServerSocketFactory.INSTANCE.openServerSocket(listener, address, backlog, buffer));
        controller = new ControllerServer(shared, KafkaRaftServer.configSchema(), storage._2());
        broker = new BrokerServer(shared);
    }

    void start() throws InterruptedException, ExecutionException, TimeoutException {
        controller.startup();
        awaitElection(controller.controller());
        unregisterBroker(controller.controller());
        broker.startup();
    }

    void stop() {
        broker.shutdown();
        controller.shutdown();
    }

    private static void awaitElection(Controller quorum) throws InterruptedException, TimeoutException {
        long deadline = System.nanoTime() + ELECTION_TIMEOUT.toNanos();
        while (!quorum.isActive()) {
            if (System.nanoTime() - deadline > 0) {
                throw new TimeoutException("the controller did not become active");
            }
            Thread.sleep(5);
        }
    }

    private static void unregisterBroker(Controller quorum) throws InterruptedException, ExecutionException {
        var context =
                new ControllerRequestContext(new RequestHeaderData(), KafkaPrincipal.ANONYMOUS, OptionalLong.empty());
        try {
            quorum.unregisterBroker(context, BrokerSettings.NODE_ID).get();
        } catch (ExecutionException e) {
            if (!(e.getCause() instanceof BrokerIdNotRegisteredException)) {
                throw e;
            }
        }
    }
}
