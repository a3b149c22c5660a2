package dev.podium.cli.verify;

import static java.util.Objects.requireNonNullElse;

import dev.podium.cli.runtime.SpillFiles;
import dev.podium.core.declaration.Aggregation;
import dev.podium.core.declaration.AggregationId;
import dev.podium.core.layout.CatalogEntry;
import dev.podium.core.layout.Keys;
import dev.podium.core.window.Window;
import dev.podium.events.Contribution;
import dev.podium.sink.admin.RedisAdmin;
import dev.podium.sink.scan.StoredMember;
import java.io.IOException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What the recount and Redis have of each row, kept on disk until both are complete. */
final class RowEvidence implements AutoCloseable {
    private final SpillFiles<Trace> spill = new SpillFiles<>(Trace.class);
    private long arrivals;

    /**
     * @param lane the parts of one lane come in their order of arrival; between lanes that order is unknown
     * @param undone whether it is taken away, as adjustments do with what has changed since a close
     */
    record Part(Contribution contribution, long bucket, String lane, long arrival, boolean undone) {}

    /** With neither a part nor an entry, it says that an event for the row arrived while Redis was being read. */
    record Trace(RowName row, @Nullable Part part, @Nullable StoredMember entry, boolean leader) {}

    RowEvidence() throws IOException {}

    void count(Aggregation aggregation, Contribution part, String lane, boolean undone) {
        Window window = aggregation.window();
        long bucket = window == null ? 0 : window.buckets().start(part.time());
        add(
                aggregation.id(),
                new Trace(row(part), new Part(part, bucket, lane, arrivals++, undone), null, false),
                requireNonNullElse(part.distinct(), ""));
    }

    void markMoving(Aggregation aggregation, Contribution part) {
        add(aggregation.id(), new Trace(row(part), null, null, false), "");
    }

    /** With an entity, it takes only that entity's rows. */
    void read(RedisAdmin redis, CatalogEntry listed, @Nullable String entity) throws InterruptedException {
        String start = entity == null ? "" : Keys.escape(entity);
        redis.forEachStored(listed.head() + start, entry -> {
            String set = Keys.setOf(entry.key());
            String keyTail = set.substring(listed.head().length()).replaceFirst("}\\z", "");
            if (entity == null || (keyTail + "|").startsWith(start + "|")) {
                boolean scored = set.equals(entry.key());
                RowName row = new RowName(keyTail, scored ? listed.scoring().value(entry.member()) : entry.member());
                add(listed.id(), new Trace(row, null, entry, false), "");
                if (scored && listed.scoring().keep() != null) {
                    spill.add(new Trace(row, null, entry, true), Keys.field(listed.id()), keyTail, "");
                }
            }
        });
    }

    /** Row by row, and in a row by the value that {@code DISTINCT} counts. Under {@code keep}, a set's members also come as leaders before its rows. */
    void forEach(AggregationId id, Consumer<Trace> action) {
        spill.forEach(Keys.field(id), action);
    }

    @Override
    public void close() throws IOException {
        spill.close();
    }

    private void add(AggregationId id, Trace trace, String distinct) {
        spill.add(trace, Keys.field(id), trace.row.keyTail(), "row", trace.row.member(), distinct);
    }

    private static RowName row(Contribution part) {
        return new RowName(part.entity() + part.splits(), part.member());
    }
}
