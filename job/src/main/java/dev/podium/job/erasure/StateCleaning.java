package dev.podium.job.erasure;

import dev.podium.events.RejectedEvent;
import dev.podium.job.codec.Bytes;
import dev.podium.job.codec.SharedState;
import dev.podium.job.rows.store.StateScan;
import dev.podium.kafka.hidden.HiddenLists;
import dev.podium.kafka.hidden.Notice;
import java.io.IOException;
import java.util.Set;
import org.apache.flink.api.common.TaskInfo;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.jspecify.annotations.Nullable;

/** Takes erased values and dropped generations out of the state of a stage beside the rows. A notice holds at once, and what is stored takes a pass. */
public final class StateCleaning implements AutoCloseable {
    private final HiddenState hidden;
    private final SharedState<Stored> state;
    private final Set<Integer> generations;
    private final Owner owner;
    private @Nullable StateScan pass;
    private boolean dropping;
    private boolean news = true;

    /** What was erased when the latest pass began, and when the latest finished one did. */
    private HiddenState.Extent begun;

    private HiddenState.Extent passed;

    private record Stored(Set<Integer> generations, boolean dropping) {}

    /** The stage's part. */
    public interface Owner {
        /** Some list has got its first value, so filters are to be made anew. */
        void readLists(HiddenLists lists);

        /** Any list has got a value. */
        default void follow(Notice change) {}

        StateScan beginPass() throws IOException;
    }

    /** Waits for Redis. {@code generations} are those that the stage keeps. */
    public StateCleaning(StateInitializationContext context, HiddenState hidden, Set<Integer> generations, Owner owner)
            throws Exception {
        hidden.recall();
        this.hidden = hidden;
        this.state = new SharedState<>(context, "generations", Stored.class);
        this.owner = owner;
        this.generations = generations;
        this.dropping = state.restored().stream()
                .anyMatch(stored -> stored.dropping || !generations.containsAll(stored.generations));
        this.begun = hidden.cleared();
        this.passed = begun;
        if (hasErased()) {
            owner.readLists(hidden.lists());
        }
    }

    private boolean hasErased() {
        return hidden.erased().byTable().values().stream().anyMatch(count -> count > 0);
    }

    public void hear(long offset, Bytes notice) throws RejectedEvent {
        for (Notice change : hidden.hear(offset, notice)) {
            news = true;
            if (hidden.lists().erased(change.table(), change.field()).size() == 1) {
                owner.readLists(hidden.lists());
            }
            owner.follow(change);
        }
    }

    /** Does a slice of a pass, if one is called for. Returns whether more is ready to be done. */
    public boolean step(int slice) throws Exception {
        if (hidden.isInBurst()) {
            return false;
        }
        if (pass == null && news) {
            news = false;
            begun = hidden.erased();
            pass = dropping || hidden.isBeyond(passed) ? owner.beginPass() : null;
        }
        if (pass != null && pass.step(slice) < slice) {
            pass = null;
            passed = begun;
            dropping = false;
        }
        return pass != null || news;
    }

    /** While a stage is {@code moving} rows, it may still need what is erased, and {@code asOf} waits. */
    public Unfinished unfinished(boolean moving) {
        if (!moving) {
            hidden.setCleared(passed);
        }
        return new Unfinished(hidden.waiting(), moving, hasErased());
    }

    public void snapshot(TaskInfo task) throws Exception {
        hidden.snapshot(task);
        state.store(new Stored(generations, dropping));
    }

    @Override
    public void close() {
        if (pass != null) {
            pass.close();
        }
    }
}
