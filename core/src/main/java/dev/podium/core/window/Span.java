package dev.podium.core.window;

/** A stretch of time in which a bucket is in a window: from {@code enters}, up to but without {@code leaves}. */
public record Span(long enters, long leaves) {
    public static final long BEGINNING = Long.MIN_VALUE;
    public static final long NEVER = Long.MAX_VALUE;
    public static final Span ALWAYS = new Span(BEGINNING, NEVER);

    Span overlap(Span other) {
        return new Span(Math.max(enters, other.enters), Math.min(leaves, other.leaves));
    }

    boolean isEmpty() {
        return enters >= leaves;
    }
}
