package dev.podium.core.declaration;

import dev.podium.core.window.Buckets;
import dev.podium.core.window.Closing;
import dev.podium.core.window.Refresh;
import dev.podium.core.window.Span;
import dev.podium.core.window.Window;
import java.math.BigDecimal;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A declared ranking or rollup. Field names are spelled as {@link Fields#plain} gives them. */
public sealed interface Aggregation permits RankingDeclaration, RollupDeclaration, LookedUp {

    AggregationId id();

    Group group();

    /** A field, or {@link Fields#GLOBAL}. */
    String entity();

    /** The group's other fields: they split a ranking, and are the dimensions of a rollup. */
    List<String> splits();

    int shards();

    /** Null if the result does not depend on the clock. */
    @Nullable
    Window window();

    /** The fields whose values are names: those that Redis has, and those that {@code DISTINCT} counts. */
    List<String> nameFields();

    /** Every field that it reads from an event. */
    List<String> fields();

    /** The field whose values are the rows. Null if the rows are {@link #cells}. */
    default @Nullable String dimension() {
        return null;
    }

    /** Null unless each row is a cell: one of these buckets, with the values of the splits. */
    default @Nullable Buckets cells() {
        return null;
    }

    /** From when on neither the bucket of a time nor any before it counts; {@link Span#NEVER} if that never comes. */
    default long passes(long time) {
        Window window = window();
        return window == null ? Span.NEVER : window.passes(window.buckets().start(time));
    }

    /** Null unless it is one ranking for each bucket. */
    default @Nullable Periods periods() {
        return null;
    }

    /** Null unless it ever stops taking events for a stretch of time. */
    @Nullable
    Closing closing();

    /** The fields that it reads as numbers. */
    default List<String> numberFields() {
        return Stream.concat(
                        group().amountFields().stream(),
                        Stream.ofNullable(standings().tieBreak()).map(Standings.TieBreak::field))
                .toList();
    }

    /** What an event must pass to count. */
    default List<Ranges.Predicate> filters() {
        return List.of();
    }

    /** Multiplies each amount. */
    default BigDecimal weight() {
        return BigDecimal.ONE;
    }

    /** The fields that a row carries. */
    default List<String> properties() {
        return List.of();
    }

    Standings standings();

    default Refresh refresh() {
        return new Refresh.OnTime();
    }

    /** By how much an event may be older than one before it, before it is late. */
    default long safetyLagMillis() {
        return 0;
    }

    /** Whether an event can add an amount of 0 to a sum. */
    default boolean mayAddZero() {
        return group().type() == Group.Type.SUM || weight().signum() == 0;
    }

    /** Whether it only adds {@code into} the ranking with its id, which another group declares. */
    default boolean feeder() {
        return false;
    }

    default boolean global() {
        return entity().equals(Fields.GLOBAL);
    }
}
