package dev.podium.job.options;

import dev.podium.sink.RedisTarget;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Which Redis to use. */
public final class RedisOptions {
    @Option(
            names = "--redis",
            paramLabel = "URI",
            description = "Redis, such as redis://host:6379. Or set PODIUM_REDIS, which keeps a password out of sight.")
    private @Nullable String uri;

    public Optional<String> uri() {
        if (uri != null && !isWellFormed(uri)) {
            throw CommandFailure.wrongUsage("--redis (or PODIUM_REDIS) is not a Redis URI. Write it as"
                    + " redis://[USER:PASSWORD@]HOST:PORT, or rediss:// for TLS, and percent-encode the password.");
        }
        return Optional.ofNullable(uri);
    }

    private static boolean isWellFormed(String uri) {
        try {
            new RedisTarget(uri, "", false);
        } catch (IllegalArgumentException | IllegalStateException malformed) {
            return false;
        }
        // Part of a password with a bare separator would be taken for the host, and messages name the host.
        return uri.matches("rediss?(-sentinel)?://([^@/?#]*@)?[^@]+");
    }
}
