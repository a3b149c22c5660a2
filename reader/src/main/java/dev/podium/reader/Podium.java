package dev.podium.reader;

import dev.podium.connection.RedisAddress;
import dev.podium.core.declaration.AggregationId;
import dev.podium.core.declaration.Kind;
import io.lettuce.core.RedisClient;
import io.lettuce.core.cluster.RedisClusterClient;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;

/**
 * Reads what a Podium job keeps in Redis. It learns the declarations from there, so it needs only the URI.
 *
 * <pre>{@code
 * try (Podium podium = Podium.connect("redis://localhost:6379")) {
 *     Page top = podium.ranking("shop", "purchases", "bought").of("u1").top(10);
 * }
 * }</pre>
 *
 * <p>It is thread-safe, and one serves a whole process. It connects at the first read, and again after Redis was away.
 * A read throws {@link InvalidReadException} if it asks for what is not declared, and {@link UnavailableException} if
 * Redis fails it or takes longer than the timeout. Each read has a twin ending in {@code Async}, whose stage fails with
 * the same exceptions. Those stages complete on Lettuce's I/O threads, so what follows them must not block.
 */
public final class Podium implements AutoCloseable {
    private final Redis redis;
    private final Catalog catalog;
    private final ReadMemory memory;

    private Podium(Connector connector) {
        this(connector, ReadMemory.OF_PROCESS);
    }

    Podium(Connector connector, ReadMemory memory) {
        this.memory = memory;
        this.redis = new Redis(connector);
        this.catalog = new Catalog(redis);
    }

    /**
     * Reads from a standalone Redis or a Cluster ({@code redis://[user:password@]host:port[/database]}, or {@code rediss://} for
     * TLS), or through Sentinel ({@code redis-sentinel://host:port,host:port#master}). The timeout of a command is 3
     * seconds, unless the URI gives one, as in {@code ?timeout=500ms}.
     *
     * @throws IllegalArgumentException if the URI is malformed
     */
    public static Podium connect(String uri) {
        return new Podium(new UriConnector(RedisAddress.parse(uri)));
    }

    /** Reads over a connection of its own from a client that has a URI. Closing the reader leaves the client open. */
    public static Podium connect(RedisClient client, Duration timeout) {
        return new Podium(() -> Connector.Link.of(client.connect(), timeout));
    }

    /** As {@link #connect(RedisClient, Duration)}, for a Cluster. */
    public static Podium connect(RedisClusterClient client, Duration timeout) {
        return new Podium(() -> Connector.Link.of(client.connect(), timeout));
    }

    /** Names a ranking. The name is checked when it is read. */
    public Ranking ranking(String database, String table, String name) {
        return new Ranking(redis, catalog, KeySelection.of(new AggregationId(Kind.TOPK, database, table, name)));
    }

    /** Names a rollup. The name is checked when it is read. */
    public Rollup rollup(String database, String table, String name) {
        KeySelection selection = KeySelection.of(new AggregationId(Kind.ROLLUP, database, table, name));
        return new Rollup(redis, catalog, memory, selection, Grouping.NONE);
    }

    /**
     * Gathers reads of any rankings, in their order. All are sent before any is awaited, and one that fails sinks no other.
     *
     * <pre>{@code
     * podium.batch(List.of(weekly.topAsync(10), weekly.period("now-1").topAsync(3)))
     * }</pre>
     */
    public <T> List<ReadResult<T>> batch(List<? extends CompletionStage<T>> reads) {
        return Futures.await(batchAsync(reads));
    }

    /** The twin of {@link #batch}. */
    public <T> CompletionStage<List<ReadResult<T>>> batchAsync(List<? extends CompletionStage<T>> reads) {
        return Futures.each(
                reads,
                read -> read.handle((answer, failure) -> {
                    Throwable cause = failure instanceof CompletionException ? failure.getCause() : failure;
                    return new ReadResult<T>(
                            answer,
                            cause == null
                                    ? null
                                    : cause instanceof RuntimeException known ? known : new CompletionException(cause));
                }));
    }

    /** Runs up to 8 steps in order, each as one pipelined batch. */
    public QueryResult fetch(List<Step> steps) {
        return Futures.await(fetchAsync(steps));
    }

    /** The twin of {@link #fetch}. */
    public CompletionStage<QueryResult> fetchAsync(List<Step> steps) {
        return new Query(redis, catalog, memory, List.copyOf(steps)).run();
    }

    /** Just the rows of {@link #fetch}: those of each included step, by its name and in order. */
    public Map<String, List<Map<String, Object>>> query(List<Step> steps) {
        return Futures.await(queryAsync(steps));
    }

    /** The twin of {@link #query}. */
    public CompletionStage<Map<String, List<Map<String, Object>>>> queryAsync(List<Step> steps) {
        return fetchAsync(steps).thenApply(QueryResult::steps);
    }

    /** Every ranking and rollup in Redis with its progress, rankings first and then by name. It is never cached. */
    public List<Declared> declared() {
        return Futures.await(declaredAsync());
    }

    /** The twin of {@link #declared}. */
    public CompletionStage<List<Declared>> declaredAsync() {
        return catalog.fresh()
                .thenApply(all ->
                        all.readable().values().stream().map(Listing::describe).toList());
    }

    /**
     * A sentence for each ranking or rollup that {@link #declared} leaves out, because only a later release can read its
     * declaration or its run's progress. Reads of it throw {@link UnavailableException}.
     */
    public List<String> unreadable() {
        return Futures.await(unreadableAsync());
    }

    /** The twin of {@link #unreadable}. */
    public CompletionStage<List<String>> unreadableAsync() {
        return catalog.fresh().thenApply(all -> List.copyOf(all.unreadable().values()));
    }

    /** Closes the connection. Reads in flight fail. */
    @Override
    public void close() {
        redis.close();
    }
}
