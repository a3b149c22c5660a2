package dev.podium.cli.runtime;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.ExternalizedCheckpointRetention;
import org.apache.flink.configuration.StateRecoveryOptions;
import org.apache.flink.core.execution.RecoveryClaimMode;
import org.apache.flink.util.FileUtils;

/**
 * The checkpoints of a data directory: {@code checkpoints/start-N/chk-M/_metadata}, with a new N at each start.
 *
 * <p>A start restores without claiming, so its first checkpoint is a full one that needs no file of an earlier start.
 * Flink writes {@code _metadata} last and by a rename. So after a kill at any moment the latest {@code _metadata} is
 * whole, and so is all that it names.
 */
public final class Checkpoints {
    private static final String START = "start-";

    private final Path root;

    Checkpoints(Path dataDirectory) {
        this.root = dataDirectory.resolve("checkpoints");
    }

    /** The checkpoint to resume from. */
    public Optional<Path> latest() throws IOException {
        for (Path start : newestFirst(root, START)) {
            for (Path checkpoint : newestFirst(start, "chk-")) {
                if (Files.exists(checkpoint.resolve("_metadata"))) {
                    return Optional.of(checkpoint);
                }
            }
        }
        return Optional.empty();
    }

    /** Makes room for a new start, and returns the settings that make a job resume and checkpoint here. */
    public Configuration begin() throws IOException {
        dropUnneeded();
        List<Path> starts = newestFirst(root, START);
        Path start = root.resolve(START + (starts.isEmpty() ? 1 : number(starts.get(0), START) + 1));
        Configuration settings = new Configuration()
                .set(CheckpointingOptions.CHECKPOINTS_DIRECTORY, LocalFlink.location(start))
                .set(CheckpointingOptions.CREATE_CHECKPOINT_SUB_DIR, false)
                .set(
                        CheckpointingOptions.EXTERNALIZED_CHECKPOINT_RETENTION,
                        ExternalizedCheckpointRetention.RETAIN_ON_CANCELLATION)
                .set(StateRecoveryOptions.RESTORE_MODE, RecoveryClaimMode.NO_CLAIM);
        latest().ifPresent(from -> settings.set(StateRecoveryOptions.SAVEPOINT_PATH, LocalFlink.location(from)));
        return settings;
    }

    /** Deletes every start but the one with the latest checkpoint. A running job must have completed one. */
    public void dropUnneeded() throws IOException {
        Optional<Path> needed = latest().map(Path::getParent);
        for (Path start : newestFirst(root, START)) {
            if (!needed.equals(Optional.of(start))) {
                FileUtils.deleteDirectory(start.toFile());
            }
        }
    }

    private static List<Path> newestFirst(Path dir, String prefix) throws IOException {
        if (!Files.isDirectory(dir)) {
            return List.of();
        }
        try (Stream<Path> entries = Files.list(dir)) {
            return entries.filter(entry -> entry.getFileName().toString().matches(prefix + "\\d{1,18}"))
                    .sorted(Comparator.comparingLong(entry -> -number(entry, prefix)))
                    .toList();
        }
    }

    private static long number(Path entry, String prefix) {
        return Long.parseLong(entry.getFileName().toString().substring(prefix.length()));
    }
}
