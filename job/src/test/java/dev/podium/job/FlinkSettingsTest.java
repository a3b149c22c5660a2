package dev.podium.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.podium.job.options.CommandFailure;
import dev.podium.job.plan.Clock;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.junit.jupiter.api.Test;

class FlinkSettingsTest extends OnAFreshTopic {
    private static final String SETTING = "state.changelog.enabled";

    @Test
    void aChangelogThatTheJobAsksForIsRefusedBeforeAnythingRuns() {
        LiveJob job = new LiveJob(Clock.WALL);
        job.settings.setString(SETTING, "true");

        assertThatThrownBy(() -> job.start(allTime("k"), 1, null))
                .isInstanceOf(CommandFailure.class)
                .hasMessageContaining("-D" + SETTING + "=false");
    }

    @Test
    void whatTheResultsDependOnGoesOverTheUsersSettings() throws Exception {
        List<String> keys =
                List.of("pipeline.operator-chaining.enabled", "execution.checkpointing.checkpoints-after-tasks-finish");
        LiveJob job = new LiveJob(Clock.WALL);
        AtomicReference<StreamExecutionEnvironment> env = new AtomicReference<>();
        keys.forEach(key -> job.settings.setString(key, "false"));
        job.beside = env::set;

        job.prepare(allTime("k"), 1, null);

        assertThat(env.get().isChainingEnabled()).isTrue();
        assertThat(keys)
                .allMatch(key -> env.get().getConfiguration().toMap().get(key).equals("true"));
    }

    @Test
    void aClustersChangelogIsRefusedWithAWayOutAndItsHeapTimersAreOverridden() throws Exception {
        try (MiniCluster cluster = LiveJob.startCluster(
                        Map.of(SETTING, "true", "state.backend.rocksdb.timer-service.factory", "HEAP"));
                LiveJob job = new LiveJob(Clock.WALL)) {
            job.cluster = cluster;
            var declarations = Shop.bucketed(topic.name, "yyyy-MM-dd", "type: MULTI_EDGE", "{topk: k}");
            topic.send(PurchaseEvent.of("u", "tea", "2026-01-01").edge(1, 1));

            assertThat(job.start(declarations, 1, null).refusal()).contains("-D" + SETTING + "=false");

            job.settings.setString(SETTING, "false");
            job.start(declarations, 1, null);
            LiveJob.awaitScores(KEY, Map.of("tea", 1.0));
        }
    }
}
