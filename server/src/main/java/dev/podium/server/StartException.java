package dev.podium.server;

import dev.podium.core.Text;

/** The server cannot start. The message is one line for a person. */
public final class StartException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    StartException(String message) {
        super(Text.printable(message));
    }
}
