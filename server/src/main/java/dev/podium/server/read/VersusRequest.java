package dev.podium.server.read;

import com.fasterxml.jackson.annotation.JsonCreator;
import org.jspecify.annotations.Nullable;

/** What rows are compared with: another ranking, another period, or both. Text alone names a ranking. */
record VersusRequest(@Nullable String topk, @Nullable String period) {
    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    static VersusRequest of(String topk) {
        return new VersusRequest(topk, null);
    }
}
