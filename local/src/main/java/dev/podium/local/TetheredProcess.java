package dev.podium.local;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/**
 * A child process that dies with this JVM, however the JVM ends, and that a terminal's Ctrl-C does not reach.
 *
 * <p>The child leads a process group of its own. A shell in that group waits on a pipe that only the JVM holds open,
 * and kills the group when the pipe closes.
 */
final class TetheredProcess {
    private static final String TETHER = "exec 3<&0; (read -r _ <&3; kill -9 0) & exec \"$@\" </dev/null 3<&-";
    private static final int STOP_SECONDS = 60;

    private final Process process;

    TetheredProcess(List<String> command, Path log) throws IOException {
        // macOS has no setsid command.
        List<String> line = new ArrayList<>(
                Programs.onPath("setsid").isPresent()
                        ? List.of("setsid")
                        : List.of("perl", "-e", "setpgrp; exec @ARGV"));
        line.addAll(List.of("/bin/sh", "-c", TETHER, "tether"));
        line.addAll(command);
        process = new ProcessBuilder(line)
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
    }

    boolean isAlive() {
        return process.isAlive();
    }

    /** Sends SIGTERM and waits; a child that will not end is killed. */
    void stop() {
        // Process.destroy() would also close the pipe, which kills.
        process.toHandle().destroy();
        process.onExit()
                .completeOnTimeout(process, STOP_SECONDS, TimeUnit.SECONDS)
                .join();
        kill();
    }

    void kill() {
        process.destroyForcibly().onExit().join();
    }
}
