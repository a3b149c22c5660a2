package dev.podium.job.rows;

import static java.util.Objects.requireNonNull;

import dev.podium.core.declaration.Aggregation;
import dev.podium.core.declaration.Table;
import dev.podium.core.layout.CatalogEntry;
import dev.podium.job.codec.Bytes;
import dev.podium.job.codec.Decoder;
import dev.podium.job.route.Address;
import dev.podium.job.run.Run;
import dev.podium.sink.Refusal;
import java.util.Collection;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Collectors;

/** The plans of a run, by the tag that leads a key. */
final class Plans {
    private final Map<Long, Plan> byTag = new LinkedHashMap<>();

    Plans(Run run, Manifest manifest) {
        Iterator<CatalogEntry> entries = manifest.catalog(run).iterator();
        for (Table table : run.declarations().tables()) {
            for (Aggregation aggregation : table.aggregations()) {
                Plan plan = new Plan(
                        table, aggregation, manifest.entry(aggregation).generation(), entries.next(), run.clock());
                plan.latestDue = manifest.latestDues().getOrDefault(plan.generation, Long.MIN_VALUE);
                Plan twin = byTag.put(plan.tag, plan);
                if (twin != null) {
                    throw new Refusal("The names of the " + twin.entry.id() + " and the " + aggregation.id()
                            + " have the same checksum; rename one.");
                }
            }
        }
    }

    Collection<Plan> all() {
        return byTag.values();
    }

    Map<Integer, Long> latestDues() {
        return all().stream().collect(Collectors.toMap(plan -> plan.generation, plan -> plan.latestDue));
    }

    Plan of(Bytes key) {
        return requireNonNull(byTag.get(Address.tagOf(key)));
    }

    /** Whether stored state belongs to an aggregation that is still declared. */
    boolean isCurrent(Bytes key, Bytes namespace) {
        Plan plan = byTag.get(Address.tagOf(key));
        return plan != null && plan.generation == new Decoder(namespace).size();
    }
}
