package dev.podium.connection;

import static java.util.stream.Collectors.joining;

import dev.podium.core.Text;
import io.lettuce.core.CredentialsProvider;
import io.lettuce.core.RedisURI;
import io.lettuce.core.StaticCredentialsProvider;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A Redis URI, as every part of Podium reads it. No part of a password can end up in a message. */
public final class RedisAddress {
    private static final String HOST = "(?:[\\w.-]+|\\[[\\p{XDigit}:.]+(?:%[\\w.]+)?])(?::\\d+)?";

    /** A password with a bare {@code /}, {@code #} or {@code @} would otherwise be taken, in part, for the host. */
    private static final Pattern SHAPE = Pattern.compile(
            "(rediss?(?:-sentinel)?://(?:[^@/?#]*@)?)(" + HOST + "(?:," + HOST + ")*)((?:[/?#][^@]*)?)");

    private static final int START = 1;
    private static final int HOSTS = 2;
    private static final int REST = 3;

    private final MatchResult parts;
    private final int database;

    private RedisAddress(MatchResult parts) {
        this.parts = parts;
        this.database = uris(parts).get(0).getDatabase();
    }

    /** Throws {@link IllegalArgumentException}, which does not repeat the text, if it is malformed. */
    public static RedisAddress parse(String text) {
        Matcher parts = SHAPE.matcher(text);
        if (!parts.matches()) {
            throw malformed();
        }
        try {
            return new RedisAddress(parts.toMatchResult());
        } catch (IllegalArgumentException | IllegalStateException quotesTheUri) {
            throw malformed();
        }
    }

    /** One for each host that is listed, or one for all Sentinels. */
    private static List<RedisURI> uris(MatchResult parts) {
        if (parts.group(START).contains("-sentinel://")) {
            return List.of(RedisURI.create(parts.group()));
        }
        return Stream.of(parts.group(HOSTS).split(","))
                .map(listed -> {
                    // Lettuce would take the port for a part of a name with an underscore.
                    String host = listed.replaceFirst(":\\d+$", "");
                    RedisURI uri = RedisURI.create(
                            parts.group(START) + "host" + listed.substring(host.length()) + parts.group(REST));
                    uri.setHost(host);
                    return uri;
                })
                .toList();
    }

    public int database() {
        return database;
    }

    /** What the URI gives as {@code ?timeout=}. */
    public Optional<Duration> timeout() {
        return parts.group(REST).contains("timeout=")
                ? Optional.of(uris(parts).get(0).getTimeout())
                : Optional.empty();
    }

    /** They name no database, which is selected once it is known that the server is no part of a Cluster. */
    List<RedisURI> seeds(Duration timeout) {
        List<RedisURI> seeds = uris(parts);
        for (RedisURI seed : seeds) {
            seed.setDatabase(0);
            prepare(seed, timeout);
            seed.getSentinels().forEach(sentinel -> prepare(sentinel, timeout));
        }
        return seeds;
    }

    /**
     * With the credentials of a parsed URI, Lettuce may end the handshake outside the connection's thread. It can then hand over a
     * connection that rejects the first command. With static ones it does not.
     */
    private static void prepare(RedisURI uri, Duration timeout) {
        uri.setTimeout(timeout);
        CredentialsProvider fixed = new StaticCredentialsProvider(uri.getCredentialsProviderAsync()
                .resolveCredentialsAsync()
                .toCompletableFuture()
                .join());
        uri.setCredentialsProvider(fixed);
    }

    /** Names the servers, without credentials. */
    @Override
    public String toString() {
        List<RedisURI> seeds = uris(parts);
        return seeds.get(0).getSentinels().isEmpty()
                ? seeds.stream()
                        .map(seed -> seed.getHost() + ":" + seed.getPort())
                        .collect(joining(",", "Redis at ", ""))
                : "Redis master " + Text.quoted(seeds.get(0).getSentinelMasterId());
    }

    private static IllegalArgumentException malformed() {
        return new IllegalArgumentException("the Redis URI is malformed; write"
                + " redis://[USER:PASSWORD@]HOST:PORT[/DATABASE], rediss://... for TLS,"
                + " or redis-sentinel://HOST:PORT,HOST:PORT#MASTER, and percent-encode the password");
    }
}
