package dev.podium.job.erasure;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.podium.core.declaration.Declarations;
import dev.podium.core.declaration.Feed;
import dev.podium.job.rows.ledger.Ledger;
import dev.podium.job.rows.publish.Publication;
import dev.podium.kafka.hidden.HiddenLists;
import dev.podium.kafka.hidden.Notice;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Keeps each aggregation's ledger and publication in step with the lists. They read the lists themselves, so a notice costs
 * O(1), unless it is the first of its list or the last.
 *
 * <p>A row is the same whichever table adds to it, so what any of them hides or erases holds for all of it.
 */
final class RowFilters {
    private final HiddenLists lists;
    private final List<List<Feed>> feeds;
    private final Ledger ledger;
    private final List<Publication> publications;
    private final List<@Nullable ErasedRowFilter> filters = new ArrayList<>();
    /** The indexes of the rankings that have a table's field as their dimension, and of those that count its distinct values. */
    private final Map<List<String>, List<Integer>> byDimension = new HashMap<>();

    private final Map<List<String>, List<Integer>> byDistinct = new HashMap<>();

    /** The publications are in the order of the declarations, which is that of the generations' indexes. */
    RowFilters(HiddenLists lists, Declarations declarations, Ledger ledger, List<Publication> publications) {
        this.lists = lists;
        this.feeds = declarations.aggregations().stream()
                .map(aggregation -> declarations.feeds(aggregation.id()))
                .toList();
        this.ledger = ledger;
        this.publications = publications;
        for (int index = 0; index < feeds.size(); index++) {
            for (Feed feed : feeds.get(index)) {
                note(byDimension, feed, feed.aggregation().dimension(), index);
                note(byDistinct, feed, feed.aggregation().group().distinct(), index);
            }
            filters.add(ErasedRowFilter.of(publications.get(index).entry, feeds.get(index), lists));
            conceal(index);
        }
    }

    private static void note(Map<List<String>, List<Integer>> indexes, Feed feed, @Nullable String field, int index) {
        if (field != null) {
            indexes.computeIfAbsent(
                            List.of(feed.table().fullName(), feed.table().origin(field)), first -> new ArrayList<>())
                    .add(index);
        }
    }

    /** Takes a notice that has changed a list, and shows the index of each ranking in which it hides or unhides a member. */
    void follow(Notice change, IntConsumer rewriter) {
        List<String> place = List.of(change.table(), change.field());
        if (change.action() != Notice.Action.ERASE) {
            for (int index : byDimension.getOrDefault(place, List.of())) {
                conceal(index);
                rewriter.accept(index);
            }
        } else if (lists.erased(change.table(), change.field()).size() == 1) {
            for (int index = 0; index < feeds.size(); index++) {
                filters.set(index, ErasedRowFilter.of(publications.get(index).entry, feeds.get(index), lists));
                conceal(index);
            }
        } else {
            for (int index : byDistinct.getOrDefault(place, List.of())) {
                ErasedRowFilter filter = filters.get(index);
                if (filter != null) {
                    filter.barOperand(change.hash());
                }
            }
        }
    }

    private void conceal(int index) {
        List<Set<String>> hidden = feeds.get(index).stream()
                .flatMap(feed -> Stream.ofNullable(feed.aggregation().dimension())
                        .map(dimension -> lists.hidden(feed.table().fullName(), dimension)))
                .toList();
        HashUnion members = new HashUnion(hidden);
        ledger.setFilter(index, filters.get(index));
        publications
                .get(index)
                .conceal(
                        filters.get(index),
                        members.isEmpty() ? null : member -> members.has(new String(member, UTF_8)));
    }
}
