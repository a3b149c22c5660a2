package dev.podium.reader;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * An entity and split values under which there is something to read.
 *
 * @param entity null if the ranking or rollup is global
 * @param splits by field, in declared order; none for a rollup
 * @param size the number of rows, or of a rollup's cells
 * @param period null unless the ranking has periods
 */
public record Sample(
        @Nullable String entity,
        Map<String, String> splits,
        long size,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String period) {}
