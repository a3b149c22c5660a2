package dev.podium.reader;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.podium.core.Text;
import java.nio.ByteBuffer;
import java.util.Base64;
import org.jspecify.annotations.Nullable;

/** The last row of a page. The next page starts below where that row stood, wherever it is now. */
record Cursor(double score, String member, @Nullable String period) {
    private static final byte PLAIN = 1;

    /** The period's name and a zero byte come before the member. */
    private static final byte WITH_PERIOD = 2;

    String encode() {
        byte[] text = (period == null ? member : period + '\0' + member).getBytes(UTF_8);
        ByteBuffer bytes = ByteBuffer.allocate(1 + Double.BYTES + text.length)
                .put(period == null ? PLAIN : WITH_PERIOD)
                .putDouble(score)
                .put(text);
        return Base64.getUrlEncoder().withoutPadding().encodeToString(bytes.array());
    }

    static Cursor decode(String text) {
        ByteBuffer bytes;
        try {
            bytes = ByteBuffer.wrap(Base64.getUrlDecoder().decode(text));
        } catch (IllegalArgumentException notBase64) {
            throw foreign(text);
        }
        if (bytes.remaining() < 1 + Double.BYTES || Double.isNaN(bytes.getDouble(1))) {
            throw foreign(text);
        }
        byte kind = bytes.get();
        double score = bytes.getDouble();
        String rest = UTF_8.decode(bytes).toString();
        int end = rest.indexOf('\0');
        if (kind != PLAIN && (kind != WITH_PERIOD || end < 0)) {
            throw foreign(text);
        }
        return kind == PLAIN
                ? new Cursor(score, rest, null)
                : new Cursor(score, rest.substring(end + 1), rest.substring(0, end));
    }

    private static InvalidReadException foreign(String text) {
        return new InvalidReadException(
                Text.quoted(text) + " is not a cursor; pass the one that came with the last page");
    }
}
