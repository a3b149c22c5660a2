package dev.podium.bench.soak;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.List;

/** An edge of the soak's table. Its time is in epoch milliseconds. */
record Sale(long id, int version, String user, String item, String brand, int price, long at) {
    /** An array to pair. */
    @JsonProperty
    List<String> tags() {
        return List.of(item, brand);
    }

    long second() {
        return at / 1000;
    }
}
