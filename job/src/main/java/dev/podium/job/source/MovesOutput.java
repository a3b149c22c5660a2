package dev.podium.job.source;

import java.io.Serializable;
import java.util.Properties;
import org.jspecify.annotations.Nullable;

/**
 * Where the feed's records go.
 *
 * @param client null for a user's stream
 */
public record MovesOutput(@Nullable Properties client, String topic) implements Serializable {
    public static final MovesOutput STREAM = new MovesOutput(null, "");

    /** Without the properties, which may hold a password. */
    @Override
    public String toString() {
        return topic;
    }
}
