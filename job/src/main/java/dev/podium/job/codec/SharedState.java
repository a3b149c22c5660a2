package dev.podium.job.codec;

import dev.podium.core.Json;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.api.common.typeutils.base.StringSerializer;
import org.apache.flink.runtime.state.StateInitializationContext;

/** A small value that each subtask stores as JSON. After a restore every subtask sees them all, at any parallelism. */
public final class SharedState<T> {
    private final ListState<String> state;
    private final List<T> restored = new ArrayList<>();

    public SharedState(StateInitializationContext context, String name, Class<T> type) throws Exception {
        this.state = context.getOperatorStateStore()
                .getUnionListState(new ListStateDescriptor<>(name, StringSerializer.INSTANCE));
        for (String json : state.get()) {
            restored.add(Json.read(json, type));
        }
    }

    /** What the subtasks stored at the restored checkpoint; nothing on a fresh start. */
    public List<T> restored() {
        return restored;
    }

    public void store(T value) throws Exception {
        state.update(List.of(Json.write(value)));
    }
}
