package dev.podium.cli.runtime;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.flink.util.FileUtils;

/** A directory that starts empty, and is removed on close. */
public record Scratch(Path path) implements AutoCloseable {
    public static Scratch temporary() throws IOException {
        return new Scratch(Files.createTempDirectory("podium-"));
    }

    /** Drops whatever a crash left there. */
    static Scratch at(Path path) throws IOException {
        FileUtils.deleteDirectory(path.toFile());
        return new Scratch(Files.createDirectories(path));
    }

    @Override
    public void close() throws IOException {
        FileUtils.deleteDirectory(path.toFile());
    }
}
