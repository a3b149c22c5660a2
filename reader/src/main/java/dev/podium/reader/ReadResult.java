package dev.podium.reader;

import org.jspecify.annotations.Nullable;

/**
 * What one read of {@link Podium#batch} came to. One of the two is null.
 *
 * @param error an {@link InvalidReadException} or an {@link UnavailableException}
 */
public record ReadResult<T>(@Nullable T answer, @Nullable RuntimeException error) {}
