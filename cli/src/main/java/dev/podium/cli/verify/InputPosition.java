package dev.podium.cli.verify;

import dev.podium.core.window.Closing;
import java.util.HexFormat;

/** Where an event stood in the input: the greatest timestamp of its partition so far, and then its offset.
 *
 * @param reached an instant before which it did not reach Kafka, as far as timestamps tell
 */
record InputPosition(long timestamp, long offset, long reached) {
    InputPosition(long timestamp, long offset) {
        this(timestamp, offset, Closing.ON_TIME);
    }

    /** Text that sorts as events arrive. */
    String sortable() {
        return HexFormat.of().toHexDigits(timestamp ^ Long.MIN_VALUE)
                + HexFormat.of().toHexDigits(offset);
    }
}
