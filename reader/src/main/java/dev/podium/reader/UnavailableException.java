package dev.podium.reader;

import org.jspecify.annotations.Nullable;

/** Redis is down, slow, refuses the reader or holds nothing that it can read. The same read may succeed later. */
public final class UnavailableException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    UnavailableException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
