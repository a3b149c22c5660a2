package dev.podium.cli.terminal;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * Chooses where the logs go. It must be told before any class logs, and gives way to a configuration named by {@code
 * -Dlog4j2.configurationFile}.
 */
public final class Logs {
    private static final String CONFIGURATION = "log4j2.configurationFile";
    private static final String PROVIDER = "slf4j.provider";
    private static final String FILE = "podium.log.file";

    private Logs() {}

    /** Nowhere, which spares a short command the start of Log4j. */
    public static void off() {
        if (System.getProperty(CONFIGURATION) == null) {
            System.setProperty(PROVIDER, "org.slf4j.helpers.NOP_FallbackServiceProvider");
            System.setProperty("slf4j.internal.verbosity", "WARN");
        }
    }

    /** To a file of bounded size. Podium's own warnings also go to standard error, a line each. */
    public static void toFile(Path file) {
        if (use("log-to-file.properties")) {
            System.setProperty(FILE, file.toAbsolutePath().toString());
        }
    }

    /** To a file that is deleted at the end. */
    public static void toTemporaryFile() throws IOException {
        if (System.getProperty(CONFIGURATION) == null) {
            Path file = Files.createTempFile("podium-", ".log");
            file.toFile().deleteOnExit();
            toFile(file);
        }
    }

    /** Warnings to standard error, where a container's are collected. */
    public static void toStandardError() {
        use("log-to-standard-error.properties");
    }

    /** Writes what has been logged, and then the text, to a new file that outlives the command. */
    public static Path keep(String text) throws IOException {
        Path kept = Files.createTempFile("podium-failure-", ".log");
        String log = System.getProperty(FILE);
        try (OutputStream out = Files.newOutputStream(kept)) {
            if (log != null && Files.exists(Path.of(log))) {
                Files.copy(Path.of(log), out);
            }
            out.write(text.getBytes(UTF_8));
        }
        return kept;
    }

    private static boolean use(String resource) {
        if (System.getProperty(CONFIGURATION) != null) {
            return false;
        }
        System.clearProperty(PROVIDER);
        System.setProperty(CONFIGURATION, "classpath:dev/podium/cli/terminal/" + resource);
        return true;
    }
}
