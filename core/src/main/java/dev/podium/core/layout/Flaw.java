package dev.podium.core.layout;

/** One thing that is wrong with an answer. Its message gives the cause and the way out. */
public record Flaw(Kind kind, String message) {
    /** The kinds that the manual lists. */
    public enum Kind {
        STALE,
        FILLING,
        GAP,
        UNCOUNTED
    }
}
