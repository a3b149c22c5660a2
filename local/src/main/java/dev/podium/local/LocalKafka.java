package dev.podium.local;

import java.net.InetSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Path;
import java.util.Map;
import kafka.server.KafkaConfig;
import org.apache.kafka.common.utils.Exit;
import org.jspecify.annotations.Nullable;

/**
 * A real Kafka broker with its KRaft controller, in this JVM and on loopback. It keeps every record, and resumes from
 * its directory after a stop or a crash, on any port.
 */
public final class LocalKafka implements AutoCloseable {
    private final Path dir;
    private final int port;
    private final Map<String, String> properties;
    private @Nullable KraftNode node;

    /**
     * Starts a broker and waits until it serves.
     *
     * @param port 0 for a free one
     * @throws LocalServerException if the port is in use or the broker does not start
     */
    public static LocalKafka start(Path dir, int port) {
        return start(dir, port, Map.of());
    }

    /**
     * Starts a broker with properties that override the defaults. Its listeners are named {@code CLIENT} and {@code
     * CONTROLLER}, so SASL begins with {@code listener.security.protocol.map=CLIENT:SASL_PLAINTEXT,CONTROLLER:PLAINTEXT}.
     */
    public static LocalKafka start(Path dir, int port, Map<String, String> properties) {
        LocalKafka kafka = new LocalKafka(dir, Ports.require(port, "Kafka"), properties);
        kafka.restart();
        return kafka;
    }

    /** On a fatal fault, such as a full disk, a broker logs it and ends the JVM. This has every broker run an action in between. */
    public static void beforeFatalEnd(Runnable lastWords) {
        Exit.Procedure end = (status, message) -> {
            lastWords.run();
            Runtime.getRuntime().halt(status);
        };
        Exit.setHaltProcedure(end);
        Exit.setExitProcedure(end);
    }

    private LocalKafka(Path dir, int port, Map<String, String> properties) {
        this.dir = dir.toAbsolutePath();
        this.port = port;
        this.properties = Map.copyOf(properties);
    }

    /** Returns {@code 127.0.0.1:PORT}. */
    public String bootstrap() {
        return Ports.LOOPBACK + ":" + port;
    }

    public int port() {
        return port;
    }

    /** Stops the broker if it runs, and starts it with the same port and data. */
    public synchronized void restart() {
        stop();
        Ports.require(port, "Kafka");
        try {
            Path data = BrokerStorage.prepare(dir);
            ServerSocketChannel controller =
                    ServerSocketChannel.open().bind(new InetSocketAddress(Ports.loopback(), 0));
            controller.configureBlocking(false);
            Map<String, String> settings =
                    BrokerSettings.of(data, port, controller.socket().getLocalPort());
            settings.putAll(properties);
            node = new KraftNode(new KafkaConfig(settings, false), controller);
            node.start();
        } catch (Exception e) {
            stop();
            throw new LocalServerException("Kafka did not start in " + dir + ": " + e, e);
        }
    }

    /** Stops the broker until {@link #restart}. */
    public synchronized void stop() {
        if (node != null) {
            node.stop();
            node = null;
        }
    }

    @Override
    public void close() {
        stop();
    }
}
