package dev.podium.sink;

/** What the sink takes. A {@link Fence} comes before the first {@link Rows}. */
public sealed interface Write permits Fence, Rows {}
