package dev.podium.cli.verify;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.podium.core.declaration.Aggregation;
import dev.podium.core.layout.CatalogEntry;
import dev.podium.core.layout.Scoring;
import dev.podium.sink.scan.StoredMember;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Compares one aggregation's rows in Redis with those of a recount, one row at a time. */
final class Differences {
    private final Aggregation aggregation;
    private final CatalogEntry entry;
    private final Scoring scoring;
    private final List<ExpectedRows> expectations;
    private final int limit;
    private final NavigableSet<String> listed = new TreeSet<>();

    /** Under {@code keep}: the rows that reads reach in one set. */
    private final NavigableSet<Map.Entry<String, Double>> leaders;

    private String setOfLeaders = "";
    private @Nullable Row row;
    private long rows;
    private long moving;
    private long differences;

    private static final class Row {
        final RowName name;
        final List<RowHistory> histories;
        final StoredRow stored = new StoredRow();
        boolean moving;

        Row(RowName name, Aggregation aggregation, List<ExpectedRows> expectations) {
            this.name = name;
            this.histories = expectations.stream()
                    .map(expectation -> new RowHistory(aggregation, expectation))
                    .toList();
        }
    }

    /** A row is right if it meets any of the expectations. The last is the one that a difference names. */
    Differences(Aggregation aggregation, CatalogEntry entry, List<ExpectedRows> expectations, int limit) {
        this.aggregation = aggregation;
        this.entry = entry;
        this.scoring = entry.scoring();
        this.expectations = expectations;
        this.limit = limit;
        Comparator<Map.Entry<String, Double>> ascending = Map.Entry.<String, Double>comparingByValue()
                .thenComparing(leader -> leader.getKey().getBytes(UTF_8), Arrays::compareUnsigned);
        this.leaders = new TreeSet<>(scoring.ascending() ? ascending : ascending.reversed());
    }

    Audit.Verdict in(RowEvidence traces) {
        traces.forEach(aggregation.id(), this::take);
        finishRow();
        return new Audit.Verdict(entry.id(), rows, moving, differences, List.copyOf(listed));
    }

    private void take(RowEvidence.Trace trace) {
        if (row != null && !row.name.equals(trace.row())) {
            finishRow();
        }
        if (!setOfLeaders.equals(trace.row().keyTail())) {
            setOfLeaders = trace.row().keyTail();
            leaders.clear();
        }
        StoredMember stored = trace.entry();
        RowEvidence.Part part = trace.part();
        if (stored != null && trace.leader()) {
            leaders.add(Map.entry(stored.member(), Double.valueOf(stored.value())));
            if (leaders.size() > requireNonNull(scoring.keep())) {
                leaders.pollLast();
            }
            return;
        }
        Row own = row == null ? new Row(trace.row(), aggregation, expectations) : row;
        row = own;
        if (stored != null) {
            own.stored.add(stored);
        } else if (part != null) {
            own.histories.forEach(history -> history.add(part));
        } else {
            own.moving = true;
        }
    }

    private void finishRow() {
        if (row != null && row.moving) {
            moving++;
        } else if (row != null) {
            compare(row.name, row.histories, row.stored.shown(row.name.member()));
        }
        row = null;
    }

    private void compare(RowName name, List<RowHistory> histories, RowValue actual) {
        boolean absent = actual.equals(RowValue.NOTHING);
        boolean right = histories.stream()
                .flatMap(history -> history.allowed())
                .flatMap(buckets -> RowValue.of(aggregation, name.member(), buckets))
                .anyMatch(wanted -> wanted.allows(actual) || (absent && isPastKeep(name, wanted)));
        if (!right || !absent) {
            rows++;
        }
        if (!right) {
            RowValue exact = RowValue.of(
                            aggregation,
                            name.member(),
                            histories
                                    .get(histories.size() - 1)
                                    .allowed()
                                    .findFirst()
                                    .orElseThrow())
                    .findFirst()
                    .orElseThrow();
            differences++;
            listed.add(entry.head() + name.keyTail() + "} " + name.member() + ": Redis has " + describe(actual)
                    + ", the recount " + describe(exact));
            if (listed.size() > limit) {
                listed.pollLast();
            }
        }
    }

    private boolean isPastKeep(RowName name, RowValue wanted) {
        Double score = wanted.score();
        return score != null
                && Objects.equals(scoring.keep(), leaders.size())
                && leaders.ceiling(Map.entry(
                                wanted.prefix() + name.member(),
                                score + (scoring.ascending() ? wanted.slack() : -wanted.slack())))
                        == null;
    }

    private String describe(RowValue shown) {
        Double score = shown.score();
        String since = shown.prefix().isEmpty()
                ? ""
                : (scoring.earliest() ? " under the time " : " under the tie break ") + shown.prefix();
        if (score == null) {
            return (shown.detail() == null ? "no row" : "no row, but " + shown.detail() + " in the hash") + since;
        }
        String number = Double.isFinite(score)
                ? BigDecimal.valueOf(score).stripTrailingZeros().toPlainString()
                : score.toString();
        return entry.rollup() != null
                ? "the sum and count " + Objects.toString(shown.detail(), "missing") + " at " + number
                : (scoring.halfLifeMillis() == null ? "" : "the score ")
                        + number
                        + since
                        + (shown.detail() == null ? "" : " " + shown.detail());
    }
}
