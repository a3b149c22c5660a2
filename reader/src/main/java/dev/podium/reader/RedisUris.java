package dev.podium.reader;

import io.lettuce.core.RedisURI;
import java.time.Duration;
import java.util.regex.Pattern;

/** Reads a Redis URI so that no part of a password can end up in a message. */
final class RedisUris {
    private static final Duration DEFAULT_TIMEOUT = Duration.ofSeconds(3);
    private static final String ADDRESS = "([\\w.-]+|\\[[\\p{XDigit}:.]+])(:\\d+)?";

    /** A password with a bare {@code /}, {@code #} or {@code @} would otherwise be taken, in part, for the host. */
    private static final Pattern SHAPE =
            Pattern.compile("rediss?(-sentinel)?://([^@/?#]*@)?" + ADDRESS + "(," + ADDRESS + ")*([/?#][^@]*)?");

    private RedisUris() {}

    static RedisURI parse(String text) {
        if (!SHAPE.matcher(text).matches()) {
            throw malformed();
        }
        RedisURI uri;
        try {
            uri = RedisURI.create(text);
        } catch (IllegalArgumentException | IllegalStateException quotesTheUri) {
            throw malformed();
        }
        if (!text.contains("timeout=")) {
            uri.setTimeout(DEFAULT_TIMEOUT);
        }
        uri.getSentinels().forEach(sentinel -> sentinel.setTimeout(uri.getTimeout()));
        return uri;
    }

    private static IllegalArgumentException malformed() {
        return new IllegalArgumentException(
                "the Redis URI is malformed; write redis://[USER:PASSWORD@]HOST:PORT,"
                        + " rediss://... for TLS, or redis-sentinel://HOST:PORT,HOST:PORT#MASTER, and percent-encode the password");
    }
}
