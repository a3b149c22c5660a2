package dev.podium.server.read;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.databind.node.NullNode;
import dev.podium.reader.Answer;
import dev.podium.reader.Comparison;
import dev.podium.reader.Page;
import dev.podium.reader.Period;
import dev.podium.reader.Place;
import dev.podium.reader.Position;
import dev.podium.reader.Problem;
import dev.podium.reader.QueryResult;
import dev.podium.reader.Row;
import dev.podium.reader.Standing;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The shapes of what the ranking reads return. */
final class Answers {
    private Answers() {}

    /** {@code versus} is left out unless it was asked for, and is then null for a value that the other ranking lacks. */
    @JsonInclude(JsonInclude.Include.NON_NULL)
    record Ranked(
            long place,
            String value,
            BigDecimal metric,
            @Nullable BigDecimal tieBreak,
            Map<String, String> properties,
            @Nullable Object versus) {
        static List<Ranked> of(List<Row> rows, @Nullable Comparison versus) {
            return rows.stream()
                    .map(row -> new Ranked(
                            row.place(),
                            row.value(),
                            row.decimalMetric(),
                            row.decimalTieBreak(),
                            row.properties(),
                            versus == null ? null : Versus.of(versus.places().get(row.value()))))
                    .toList();
        }
    }

    record Versus(long position, BigDecimal metric) {
        static Object of(@Nullable Place place) {
            return place == null ? NullNode.getInstance() : new Versus(place.position(), place.decimalMetric());
        }
    }

    record Topks(
            List<Ranked> topks,
            int count,
            @Nullable String offset,

            @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable
            Period period,

            @Nullable Instant asOf,
            List<Problem> problems,

            @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable
            String warning) {
        static Topks of(Page page, @Nullable Comparison versus, @Nullable String warning) {
            Answer all = requireNonNullElse(versus, page);
            return new Topks(
                    Ranked.of(page.rows(), versus),
                    page.rows().size(),
                    page.cursor(),
                    page.period(),
                    all.asOf(),
                    all.problems(),
                    warning);
        }
    }

    record Found(
            @Nullable Long position,
            long size,
            @Nullable BigDecimal percentile,

            @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable
            Integer beyond,

            List<Ranked> topks,

            @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable
            Period period,

            @Nullable Instant asOf,
            List<Problem> problems,

            @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable
            String warning) {
        static Found of(Standing standing, @Nullable Comparison versus, @Nullable String warning) {
            Answer all = requireNonNullElse(versus, standing);
            Position at = standing.position();
            return new Found(
                    at == null ? null : at.place(),
                    standing.size(),
                    at == null ? null : BigDecimal.valueOf(at.percentile()).stripTrailingZeros(),
                    standing.beyond(),
                    Ranked.of(at == null ? List.of() : at.rows(), versus),
                    standing.period(),
                    all.asOf(),
                    all.problems(),
                    warning);
        }
    }

    record Results(List<Object> results) {}

    /** Stands for one of many reads, with the status that it would have had alone. */
    record Failed(int status, String error) {}

    record Steps(List<StepRows> items, @Nullable Instant asOf, List<Problem> problems) {
        static Steps of(QueryResult result) {
            List<StepRows> items = result.steps().entrySet().stream()
                    .map(step -> new StepRows(
                            step.getKey(),
                            step.getValue(),
                            step.getValue().size(),
                            result.periods().get(step.getKey())))
                    .toList();
            return new Steps(items, result.asOf(), result.problems());
        }
    }

    record StepRows(
            String name,
            List<Map<String, Object>> data,
            int rows,

            @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable
            Period period) {}
}
