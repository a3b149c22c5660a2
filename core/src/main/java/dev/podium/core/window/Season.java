package dev.podium.core.window;

/** A named stretch of time: from {@code from}, up to but without {@code to}, in epoch milliseconds. */
public record Season(String name, long from, long to) {}
