package dev.podium.job.erasure;

import static java.util.Objects.requireNonNull;

import dev.podium.core.declaration.Feed;
import dev.podium.core.declaration.Lookup;
import dev.podium.core.layout.CatalogEntry;
import dev.podium.core.layout.Keys;
import dev.podium.events.Join;
import dev.podium.job.codec.Bytes;
import dev.podium.job.shuffle.Delta;
import dev.podium.job.shuffle.LookedUpRow;
import dev.podium.kafka.hidden.HiddenLists;
import dev.podium.kafka.hidden.Notice;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Finds the erased values in what the lookup stage has for one join. It is made anew when a field gets its first. */
public final class LookupErasure {
    private final Feed consumer;
    private final List<HashUnion> names;
    private final List<HashUnion> columns;
    private final @Nullable ErasedRowFilter rows;

    /** {@code feeds} are all of the consumer's ranking or rollup. */
    public LookupErasure(Feed consumer, CatalogEntry entry, List<Feed> feeds, HiddenLists lists) {
        Lookup lookup = requireNonNull(consumer.table().lookup(consumer.aggregation()));
        this.consumer = consumer;
        this.names = Join.ownNames(consumer.aggregation(), lookup).stream()
                .map(field ->
                        new HashUnion(List.of(lists.erased(consumer.table().fullName(), field))))
                .toList();
        this.columns = lookup.fields(consumer.aggregation()).stream()
                .map(field -> new HashUnion(List.of(lists.erased(lookup.table(), lookup.column(field)))))
                .toList();
        this.rows = ErasedRowFilter.of(entry, feeds, lists);
    }

    /** Takes a notice that has added to a list which had others already. */
    public void follow(Notice change) {
        if (rows != null
                && change.table().equals(consumer.table().fullName())
                && change.field().equals(consumer.aggregation().group().distinct())) {
            rows.barOperand(change.hash());
        }
    }

    /** Whether the rows stage has none of what these events gave, so that nothing of them may be held. */
    public boolean bars(String ownNames, @Nullable Bytes operand) {
        return rows != null && (rows.bars(operand) || has(names, Keys.split(ownNames)));
    }

    public Delta strip(Delta delta) {
        return rows == null ? delta : rows.strip(delta);
    }

    /** A row with an erased value is no row. */
    public LookedUpRow strip(LookedUpRow row) {
        return LookedUpRow.of(row.pieces().stream()
                .map(piece -> piece.values() != null && has(columns, piece.values())
                        ? new LookedUpRow.Piece(piece.from(), null)
                        : piece));
    }

    private static boolean has(List<HashUnion> erased, List<String> values) {
        return IntStream.range(0, erased.size()).anyMatch(i -> erased.get(i).has(values.get(i)));
    }
}
