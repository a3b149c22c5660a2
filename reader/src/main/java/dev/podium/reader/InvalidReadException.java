package dev.podium.reader;

/** A read that cannot be answered as asked. The message gives the cause and the valid choices. */
public final class InvalidReadException extends IllegalArgumentException {
    private static final long serialVersionUID = 1L;

    InvalidReadException(String message) {
        super(message);
    }
}
