package dev.podium.server.read;

import static dev.podium.server.wire.RefusedRequest.oneOf;
import static dev.podium.server.wire.RefusedRequest.required;
import static dev.podium.server.wire.RefusedRequest.unused;
import static java.util.Objects.requireNonNullElse;

import dev.podium.core.Limits;
import dev.podium.reader.Podium;
import dev.podium.reader.Ranking;
import dev.podium.reader.Step;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The body of a multi-hop query, and its translation into the reader's steps. */
record QueryRequest(@Nullable List<Fetch> fetch) {

    private enum StepType {
        TOPK
    }

    private enum EntityType {
        VALUE,
        REF
    }

    private enum AggregatorType {
        SUM,
        COUNT
    }

    List<Step> steps(Podium reader) {
        List<Step> steps = new ArrayList<>();
        for (Fetch step : required(fetch, "fetch")) {
            steps.add(step.toStep(reader, "fetch[" + steps.size() + "]."));
        }
        return steps;
    }

    record Fetch(
            @Nullable String type,
            @Nullable String name,
            @Nullable String database,
            @Nullable String table,
            @Nullable String topk,
            @Nullable Entity entity,
            @Nullable Map<String, @Nullable String> dimensionValues,
            @Nullable String period,
            @Nullable Integer limit,
            @Nullable Boolean include,
            @Nullable List<Aggregator> aggregators) {

        Step toStep(Podium reader, String at) {
            oneOf(StepType.class, type, at + "type");
            Ranking ranking = reader.ranking(
                    required(database, at + "database"), required(table, at + "table"), required(topk, at + "topk"));
            ranking = period == null ? ranking : ranking.period(period);
            ranking = DimensionValues.narrow(ranking, dimensionValues, Ranking::where);
            Step step = Step.of(
                    required(name, at + "name"), ranking, requireNonNullElse(limit, ReadHandlers.DEFAULT_LIMIT));
            if (entity != null) {
                step = entity.apply(step, at + "entity.");
            }
            for (int i = 0; aggregators != null && i < aggregators.size(); i++) {
                step = aggregators.get(i).apply(step, at + "aggregators[" + i + "].");
            }
            return Boolean.TRUE.equals(include) ? step.include() : step;
        }
    }

    record Entity(
            @Nullable String type,
            @Nullable List<String> value,
            @Nullable String ref,
            @Nullable String field) {
        Step apply(Step step, String at) {
            return switch (oneOf(EntityType.class, type, at + "type")) {
                case VALUE -> {
                    unused(ref, at + "ref", EntityType.VALUE);
                    unused(field, at + "field", EntityType.VALUE);
                    yield value == null ? step : step.entities(value);
                }
                case REF -> {
                    unused(value, at + "value", EntityType.REF);
                    yield step.entitiesFrom(required(ref, at + "ref"), required(field, at + "field"));
                }
            };
        }
    }

    record Aggregator(
            @Nullable String type,
            @Nullable String valueField,
            @Nullable List<String> keyFields,
            @Nullable String field,
            @Nullable String order,
            @Nullable Integer limit) {

        Step apply(Step step, String at) {
            Step.Order first = order == null ? Step.Order.DESC : oneOf(Step.Order.class, order, at + "order");
            int kept = requireNonNullElse(limit, Limits.READ_ROWS);
            return switch (oneOf(AggregatorType.class, type, at + "type")) {
                case SUM -> {
                    unused(field, at + "field", AggregatorType.SUM);
                    yield step.sum(
                            required(valueField, at + "valueField"),
                            requireNonNullElse(keyFields, List.of()),
                            first,
                            kept);
                }
                case COUNT -> {
                    unused(valueField, at + "valueField", AggregatorType.COUNT);
                    unused(keyFields, at + "keyFields", AggregatorType.COUNT);
                    yield step.count(required(field, at + "field"), first, kept);
                }
            };
        }
    }
}
