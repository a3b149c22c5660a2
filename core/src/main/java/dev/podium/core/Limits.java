package dev.podium.core;

/** The sizes past which input is refused. */
public final class Limits {
    public static final int EVENT_BYTES = 512 * 1024;
    public static final int EVENT_DEPTH = 64;
    public static final int ELEMENTS = 10_000;
    public static final int UNNESTED_BYTES = 16 * 1024 * 1024;
    public static final int VALUE_BYTES = 4 * 1024;
    public static final int NUMBER_DIGITS = 38;
    public static final int WINDOW_BUCKETS = 100_000;
    public static final int READ_ROWS = 10_000;
    public static final int REJECTED_TEXT_BYTES = 256 * 1024;

    /** The different values of one event that are paired with each other. */
    public static final int PAIRED_VALUES = 200;

    private Limits() {}
}
