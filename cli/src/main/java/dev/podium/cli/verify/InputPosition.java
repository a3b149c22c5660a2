package dev.podium.cli.verify;

import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/** Where an event stood in the input: the greatest timestamp of its partition so far, and then its offset.
 *
 * @param reached an instant before which it did not reach Kafka, as far as timestamps tell
 * @param origin in words; null unless a row is being explained
 */
record InputPosition(
        long timestamp, long offset, long reached, @Nullable String origin) {

    /** Text that sorts as events arrive. */
    String sortable() {
        return HexFormat.of().toHexDigits(timestamp ^ Long.MIN_VALUE)
                + HexFormat.of().toHexDigits(offset);
    }
}
