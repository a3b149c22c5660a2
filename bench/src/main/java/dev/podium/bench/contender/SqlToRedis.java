package dev.podium.bench.contender;

import dev.podium.bench.rig.Contender;
import dev.podium.bench.workload.ItemRanking;
import dev.podium.bench.workload.Workload;
import dev.podium.job.source.Input;
import dev.podium.job.source.Message;
import java.util.List;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;
import org.apache.flink.table.data.RowData;

/**
 * Flink SQL that keeps the same sorted sets as Podium. Its window slides by adding each bucket's negated sum when the
 * bucket leaves: rows are dated so far ahead that their tumbling window closes just then.
 */
record SqlToRedis(Workload workload, SqlTuning tuning) implements Contender {
    @Override
    public void draw(StreamExecutionEnvironment env, Input input, String redisUri) {
        StreamTableEnvironment tables = SqlOrders.tables(env, tuning);
        List<DataStream<RowData>> rows = rows(input.messages(env));
        for (int i = 0; i < rows.size(); i++) {
            ItemRanking ranking = workload.rankings().get(i);
            String orders = "orders" + i;
            SqlOrders.view(tables, orders, rows.get(i), ranking);
            // Among several rankings those with few rows add them up before the shuffle, as W3 does best to.
            boolean few = rows.size() > 1 && ranking.entity() != ItemRanking.Entity.USER;
            tables.getConfig().addConfiguration(new SqlTuning(tuning.batch(), few ? 2 : tuning.phases()).settings());
            tables.createStatementSet()
                    .addInsert(SortedSetsConnector.table(redisUri, ranking), tables.sqlQuery(sums(orders, ranking)))
                    .attachAsDataStream();
        }
    }

    private List<DataStream<RowData>> rows(DataStream<Message> messages) {
        if (workload.identity()) {
            return SqlEdges.rows(messages, workload, tuning.watermarkInterval());
        }
        long delay = (workload.ranking().buckets() - 1) * workload.ranking().bucketMillis();
        return List.of(SqlOrders.rows(messages, workload, delay, tuning.watermarkInterval()));
    }

    private static String sums(String orders, ItemRanking ranking) {
        return "SELECT SUM(quantity) AS total, %1$s FROM %2$s GROUP BY %1$s"
                .formatted(String.join(", ", SortedSetsWriter.key(ranking)), changes(orders, ranking));
    }

    /** The orders, and each bucket's negated sums as it leaves. */
    static String changes(String orders, ItemRanking ranking) {
        return !ranking.slides()
                ? orders
                : """
                (SELECT %1$s, quantity FROM %2$s
                 UNION ALL
                 SELECT %1$s, -SUM(quantity) FROM TABLE(TUMBLE(TABLE %2$s, DESCRIPTOR(ts), %3$s))
                 GROUP BY window_start, window_end, %1$s)
                """.formatted(
                        String.join(", ", SortedSetsWriter.key(ranking)), orders, SqlOrders.interval(ranking, 1));
    }

    @Override
    public boolean writesRedis() {
        return true;
    }
}
