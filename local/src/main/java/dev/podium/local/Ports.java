package dev.podium.local;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;

/** TCP ports on loopback. */
public final class Ports {
    static final String LOOPBACK = "127.0.0.1";

    // Below the ephemeral range, so that no outgoing connection takes a port while its server restarts.
    private static final int FIRST = 20_000;
    private static final int COUNT = 12_000;
    private static final AtomicInteger NEXT =
            new AtomicInteger(ThreadLocalRandom.current().nextInt(COUNT));

    private Ports() {}

    /** Returns a port that nothing listens on, and another at each call. */
    public static int free() {
        for (int tried = 0; tried < COUNT; tried++) {
            int port = FIRST + Math.floorMod(NEXT.getAndIncrement(), COUNT);
            if (isFree(port)) {
                return port;
            }
        }
        throw new LocalServerException("No port from " + FIRST + " to " + (FIRST + COUNT - 1) + " is free.");
    }

    /**
     * Returns {@code port}, or a free one for 0.
     *
     * @param server who wants the port, for the message
     * @throws LocalServerException if the port is in use or is no port
     */
    public static int require(int port, String server) {
        if (port == 0) {
            return free();
        }
        try {
            bind(port);
            return port;
        } catch (IOException | IllegalArgumentException e) {
            throw new LocalServerException(
                    "%s cannot listen on port %s: %s. Stop what uses the port, or choose another."
                            .formatted(server, port, e.getMessage()),
                    e);
        }
    }

    /** Returns whether a server could listen on {@code port} now. */
    public static boolean isFree(int port) {
        try {
            bind(port);
            return true;
        } catch (IOException e) {
            return false;
        }
    }

    static InetAddress loopback() throws IOException {
        return InetAddress.getByAddress(new byte[] {127, 0, 0, 1});
    }

    private static void bind(int port) throws IOException {
        // It does not listen, since a process that is being started meanwhile would hold the port for a moment.
        try (Socket socket = new Socket()) {
            socket.setReuseAddress(true);
            socket.bind(new InetSocketAddress(loopback(), port));
        }
    }
}
