package dev.podium.bench.contender;

import static java.util.Objects.requireNonNull;

import dev.podium.bench.rig.Contender;
import dev.podium.bench.workload.ItemRanking;
import dev.podium.bench.workload.Products;
import dev.podium.bench.workload.Workload;
import dev.podium.job.source.Input;
import dev.podium.job.source.Message;
import java.io.IOException;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.api.Schema;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;
import org.apache.flink.types.Row;

/** W5 split by each item's category, by Flink SQL's regular join. The products are declared to have a key and no changes, which spares it work. */
record SqlJoin() implements Contender {
    private static final SqlTuning TUNING = new SqlTuning(50_000, 1);

    @Override
    public void draw(StreamExecutionEnvironment env, Input input, String redisUri) {
        ItemRanking ranking = Workload.W5.ranking();
        StreamTableEnvironment tables = SqlOrders.tables(env, TUNING);
        DataStream<Message> messages = input.messages(env);
        SqlOrders.view(
                tables,
                "orders",
                SqlOrders.rows(
                        of(messages, false),
                        Workload.W5,
                        (ranking.buckets() - 1) * ranking.bucketMillis(),
                        TUNING.watermarkInterval()),
                ranking);
        tables.createTemporaryView(
                "products",
                of(messages, true)
                        .map(
                                SqlJoin::product,
                                Types.ROW_NAMED(new String[] {"item", "category"}, Types.STRING, Types.STRING))
                        .setParallelism(1),
                Schema.newBuilder()
                        .column("item", DataTypes.STRING().notNull())
                        .column("category", DataTypes.STRING())
                        .primaryKey("item")
                        .build());
        tables.createStatementSet()
                .addInsert(SortedSetsConnector.table(redisUri, ranking), tables.sqlQuery("""
                SELECT SUM(quantity) AS total, customer, item FROM (
                  SELECT o.customer || '|' || COALESCE(p.category, '') AS customer, o.item, o.quantity
                  FROM %s o LEFT JOIN products p ON o.item = p.item)
                GROUP BY customer, item
                """.formatted(
                                SqlToRedis.changes("orders", ranking))))
                .attachAsDataStream();
    }

    private static DataStream<Message> of(DataStream<Message> messages, boolean products) {
        return messages.filter(message -> Products.isProduct(requireNonNull(message.bytes())) == products)
                .setParallelism(1);
    }

    private static Row product(Message message) throws IOException {
        PeerEvent product = PeerEvent.parse(message.bytes(), new PeerEvent.Wanted(false, false, false, false));
        return Row.of(product.item, product.category);
    }

    @Override
    public boolean writesRedis() {
        return true;
    }
}
