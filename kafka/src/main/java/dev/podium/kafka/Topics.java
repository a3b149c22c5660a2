package dev.podium.kafka;

import java.io.Serializable;

/** The names of Podium's own topics. */
public record Topics(String prefix) implements Serializable {
    public static final String DEFAULT_PREFIX = "podium.";

    /** Carries sweeps to the job. */
    public String control() {
        return prefix + "control";
    }

    /** Records what is hidden or erased. */
    public String hidden() {
        return prefix + "hidden";
    }

    /** Takes the moves of rankings with {@code notify}. */
    public String moves() {
        return prefix + "moves";
    }

    /** Takes rejected events. */
    public String rejected() {
        return prefix + "rejected";
    }
}
