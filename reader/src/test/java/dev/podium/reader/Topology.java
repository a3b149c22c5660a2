package dev.podium.reader;

import dev.podium.local.LocalRedis;
import dev.podium.local.LocalRedisCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** The servers that every read is tried on. Each starts once for all test classes, and ends with the JVM. */
@SuppressWarnings("ImmutableEnumChecker") // A constant is the one owner of its servers.
enum Topology {
    STANDALONE,
    CLUSTER;

    private String uri;
    private SeededRedis seeded;

    /** Its Redis, holding only the declarations and their progress. */
    synchronized SeededRedis reset() throws IOException {
        if (seeded == null) {
            Path dir = Files.createTempDirectory(Path.of("target"), "redis");
            uri = this == CLUSTER
                    ? LocalRedisCluster.start(dir).uri()
                    : LocalRedis.start(dir, 0).uri();
            seeded = this == CLUSTER ? SeededRedis.cluster(uri) : SeededRedis.standalone(uri);
        }
        seeded.reset();
        return seeded;
    }

    String uri() {
        return uri;
    }
}
