package dev.podium.local;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.utils.Utils;
import org.apache.kafka.metadata.storage.Formatter;
import org.apache.kafka.server.common.EligibleLeaderReplicasVersion;

/** The broker's log directory. It is formatted aside and then renamed, so a crash never leaves half of one. */
final class BrokerStorage {
    private BrokerStorage() {}

    static Path prepare(Path dir) throws Exception {
        Path data = dir.resolve("data");
        if (!Files.exists(data)) {
            Path draft = dir.resolve("formatting");
            Utils.delete(draft.toFile());
            Files.createDirectories(draft);
            new Formatter()
                    .setPrintStream(new PrintStream(OutputStream.nullOutputStream(), false, UTF_8))
                    .setNodeId(BrokerSettings.NODE_ID)
                    .setClusterId(Uuid.randomUuid().toString())
                    .setControllerListenerName("CONTROLLER")
                    .setDirectories(List.of(draft.toString()))
                    .setMetadataLogDirectory(draft.toString())
                    // The only replica must lead again after a crash, with no election among eligible ones.
                    .setFeatureLevel(EligibleLeaderReplicasVersion.FEATURE_NAME, (short) 0)
                    .run();
            Files.move(draft, data, StandardCopyOption.ATOMIC_MOVE);
        }
        return data;
    }
}
