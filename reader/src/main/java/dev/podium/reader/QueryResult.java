package dev.podium.reader;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The answer to a multi-hop query. A step that is not included still decides what later ones read, so it counts below.
 *
 * @param steps the rows of each included step, by its name and in order
 * @param periods of those steps whose rankings have periods, by name
 * @param asOf the earliest of all the rankings that were read; null if any is
 * @param problems those of all of them
 */
public record QueryResult(
        Map<String, List<Map<String, Object>>> steps,
        Map<String, Period> periods,
        @Nullable Instant asOf,
        List<Problem> problems)
        implements Answer {}
