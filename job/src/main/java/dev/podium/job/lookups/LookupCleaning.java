package dev.podium.job.lookups;

import org.apache.flink.runtime.state.StateInitializationContext;
import java.io.IOException;
import dev.podium.job.manifest.Manifest;
import java.util.Set;
import dev.podium.events.RejectedEvent;
import org.jspecify.annotations.Nullable;
import dev.podium.job.shuffle.RowInput;
import org.apache.flink.api.common.TaskInfo;
import dev.podium.kafka.hidden.Notice;
import java.util.List;
import dev.podium.job.rows.store.StateScan;
import dev.podium.job.codec.SharedState;
import org.apache.flink.util.function.SupplierWithException;
import java.util.stream.Stream;
import dev.podium.job.erasure.HiddenState;
import dev.podium.core.layout.CatalogEntry;
import dev.podium.job.erasure.LookupErasure;
import dev.podium.job.erasure.Unfinished;
import static java.util.stream.Collectors.toSet;
/** Takes erased values and dropped generations out of the lookup stage's state. A notice holds at once, and what is stored takes a pass. */
final class LookupCleaning implements AutoCloseable {
    private final HiddenState hidden;
    private final SharedState<Stored> state;
    private final List<CatalogEntry> catalog;
    private final List<JoinPlan> joins;
    private final Set<Integer> generations;
    private final SupplierWithException<StateScan, IOException> passes;
    private @Nullable StateScan pass;
    private boolean dropping;
    private boolean news = true;

    /** What was erased when the latest pass began, and when the latest finished one did. */
    private HiddenState.Extent begun;

    private HiddenState.Extent passed;

    private record Stored(Set<Integer> generations, boolean dropping) {}

    /** Waits for Redis. */
    LookupCleaning(StateInitializationContext context, HiddenState hidden, Manifest manifest, List<CatalogEntry> catalog, List<JoinPlan> joins, SupplierWithException<StateScan, IOException> passes) throws Exception {
        hidden.recall();
        this.hidden = hidden;
        this.state = new SharedState<>(context, "generations", Stored.class);
        this.catalog = catalog;
        this.joins = joins;
        this.passes = passes;
        this.generations = joins.stream().map(join -> manifest.generation(join.plan.declared())).collect(toSet());
        this.dropping = state.restored().stream().anyMatch(stored -> stored.dropping || !generations.containsAll(stored.generations));
        this.begun = hidden.cleared();
        this.passed = begun;
        readLists();
    }

    private void readLists() {
        if (hasErased()) {
            joins.forEach(join -> join.erasure = new LookupErasure(join.consumer, catalog.get(join.plan.index()), join.plan.feeds(), hidden.lists()));
        }
    }

    private boolean hasErased() {
        return hidden.erased().byTable().values().stream().anyMatch(count -> count > 0);
    }

    void hear(RowInput.HiddenNotice heard) throws RejectedEvent {
        for (Notice change : hidden.hear(heard.offset(), heard.notice())) {
            news = true;
            if (hidden.lists().erased(change.table(), change.field()).size() == 1) {
                readLists();
            }
            joins.stream().flatMap(join -> Stream.ofNullable(join.erasure)).forEach(erasure -> erasure.follow(change));
        }
    }

    /** Does a slice of a pass, if one is called for. Returns whether more is ready to be done. */
    boolean step(int slice) throws Exception {
        if (hidden.isInBurst()) {
            return false;
        }
        if (pass == null && news) {
            news = false;
            begun = hidden.erased();
            pass = dropping || hidden.isBeyond(passed) ? passes.get() : null;
        }
        if (pass != null && pass.step(slice) < slice) {
            pass = null;
            passed = begun;
            dropping = false;
        }
        return pass != null || news;
    }

    /** A row that had an erased value is kept until its sums have moved away. */
    Unfinished unfinished(boolean moving) {
        if (!moving) {
            hidden.setCleared(passed);
        }
        return new Unfinished(hidden.waiting(), moving, hasErased());
    }

    void snapshot(TaskInfo task) throws Exception {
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
