package dev.podium.events;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.podium.core.Json;
import dev.podium.core.Limits;
import dev.podium.core.declaration.Table;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The record of a rejected event, as it goes to a topic or a file.
 *
 * @param cause the part of the reason that is the same for all events with this fault; null in what earlier releases wrote
 * @param tables the full names of those that it was for, if that is known
 * @param encoding {@code base64} if the text stands for bytes, and else null
 */
public record Rejection(
        String origin,
        String reason,
        String text,
        boolean truncated,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String encoding,
        @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean partlyCounted,
        @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean erased,
        @Nullable String cause,

        @JsonInclude(JsonInclude.Include.NON_EMPTY) @Nullable
        List<String> tables) {

    /** Of an event that is text, unless it is not UTF-8 or starts with a zero byte as a schema registry's frame does. */
    public static Rejection of(String origin, RejectedEvent why, byte @Nullable [] event) {
        return of(origin, why, event, false);
    }

    public static Rejection of(String origin, RejectedEvent why, byte @Nullable [] event, boolean binary) {
        byte[] all = event == null ? new byte[0] : event;
        byte[] kept = Arrays.copyOf(all, Math.min(all.length, Limits.REJECTED_TEXT_BYTES));
        String text = new String(kept, UTF_8);
        boolean base64 = binary
                || (kept.length > 0 && kept[0] == 0)
                || (kept.length == all.length && !Arrays.equals(text.getBytes(UTF_8), all));
        return new Rejection(
                origin,
                why.reason(),
                base64 ? Base64.getEncoder().encodeToString(kept) : text,
                kept.length < all.length,
                base64 ? "base64" : null,
                why.isPartlyCounted(),
                false,
                why.summary(),
                tables(why));
    }

    /** Of an event that names an erased value. It has nothing that the event says. */
    public static Rejection ofErased(String origin, RejectedEvent why) {
        return new Rejection(
                origin, why.summary(), "", false, null, why.isPartlyCounted(), true, why.summary(), tables(why));
    }

    private static List<String> tables(RejectedEvent why) {
        return why.tables().stream().map(Table::fullName).toList();
    }

    /** One line of JSON. */
    public String toJson() {
        return Json.write(this);
    }
}
