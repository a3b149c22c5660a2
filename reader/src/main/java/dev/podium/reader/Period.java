package dev.podium.reader;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.time.Instant;

/**
 * One period of a ranking: the times from {@code from}, up to but without {@code to}.
 *
 * @param isFinal whether no event changes it any more. Hiding and erasing still do
 */
public record Period(
        String name,
        Instant from,
        Instant to,
        @JsonProperty("final") boolean isFinal) {}
