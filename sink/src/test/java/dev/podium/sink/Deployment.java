package dev.podium.sink;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toMap;

import dev.podium.local.LocalRedisCluster;
import dev.podium.local.RedisProcess;
import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisURI;
import io.lettuce.core.ScoredValue;
import io.lettuce.core.ScriptOutputType;
import io.lettuce.core.api.StatefulRedisConnection;
import io.lettuce.core.api.sync.RedisCommands;
import io.lettuce.core.cluster.SlotHash;
import io.lettuce.core.codec.StringCodec;
import io.lettuce.core.output.StatusOutput;
import io.lettuce.core.protocol.CommandArgs;
import io.lettuce.core.protocol.CommandType;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;

/** Redis masters, seen through connections that share nothing with the sink's. They end with the JVM. */
record Deployment(String name, List<RedisProcess> nodes) {
    private static final RedisClient CLIENT = RedisClient.create();

    private static final String RESTORE = """
        redis.call('FLUSHALL')
        for i = 1, #ARGV, 2 do
          local bytes = ARGV[i + 1]:gsub('..', function(hex) return string.char(tonumber(hex, 16)) end)
          redis.call('RESTORE', ARGV[i], 0, bytes)
        end
        """;

    static final Deployment STANDALONE = new Deployment("standalone", List.of(RedisProcess.start(directory(), 0)));
    static final Deployment CLUSTER =
            new Deployment("Cluster", LocalRedisCluster.start(directory()).nodes());

    static List<Deployment> both() {
        return List.of(STANDALONE, CLUSTER);
    }

    public static Path directory() {
        return Path.of("target", "redis", UUID.randomUUID().toString());
    }

    public static <T> T on(RedisProcess node, Function<RedisCommands<String, String>, T> call) {
        try (StatefulRedisConnection<String, String> connection = CLIENT.connect(RedisURI.create(node.uri()))) {
            return call.apply(connection.sync());
        }
    }

    /** What takes a server back to the keys that it has now, in one step, and changes nothing else about it. */
    static Runnable wayBackOf(RedisProcess node) {
        String[] dump = on(
                node,
                redis -> redis.keys("*").stream()
                        .flatMap(key -> Stream.of(key, HexFormat.of().formatHex(redis.dump(key))))
                        .toArray(String[]::new));
        return () -> on(node, redis -> redis.eval(RESTORE, ScriptOutputType.STATUS, new String[0], dump));
    }

    String uri() {
        return nodes.get(0).uri();
    }

    /** The masters hold equal ranges of slots, in order. */
    RedisProcess nodeOf(String key) {
        return nodes.get(((SlotHash.getSlot(key.getBytes(UTF_8)) + 1) * nodes.size() - 1) / SlotHash.SLOT_COUNT);
    }

    public <T> T at(String key, Function<RedisCommands<String, String>, T> call) {
        return on(nodeOf(key), call);
    }

    public void onEach(Consumer<RedisCommands<String, String>> call) {
        nodes.forEach(node -> on(node, redis -> {
            call.accept(redis);
            return node;
        }));
    }

    /** Sends a {@code CLIENT} command to every master. */
    public void client(String... words) {
        onEach(redis -> redis.dispatch(
                CommandType.CLIENT,
                new StatusOutput<>(StringCodec.UTF8),
                new CommandArgs<>(StringCodec.UTF8).addValues(words)));
    }

    public Map<String, Double> scores(String key) {
        return at(key, redis -> redis.zrangeWithScores(key, 0, -1)).stream()
                .collect(toMap(ScoredValue::getValue, ScoredValue::getScore));
    }

    void put(String key, String member) {
        at(key, redis -> redis.zadd(key, 1, member));
    }

    /** The keys that are not under {@code podium:}. */
    public List<String> rankKeys() {
        return keys().stream().filter(key -> !key.startsWith("podium:")).toList();
    }

    List<String> keys() {
        return nodes.stream()
                .flatMap(node -> on(node, redis -> redis.keys("*")).stream())
                .toList();
    }

    /** As some hosted servers do, until the next {@link #reset}. */
    void forbidClientKill() {
        nodes.forEach(node -> node.call("ACL SETUSER default -client|kill"));
    }

    void reset() {
        nodes.forEach(node -> node.call("ACL SETUSER default +@all"));
        client("UNPAUSE");
        onEach(redis -> {
            redis.configSet(Map.of("maxmemory", "0", "maxmemory-policy", "noeviction"));
            redis.flushall();
        });
    }

    @Override
    public String toString() {
        return name;
    }
}
