package dev.podium.events;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import dev.podium.core.declaration.Fields;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes some of a row's properties as one JSON object. */
final class RowProperties {
    private final List<String> names;
    private final int[] slots;

    /** The values that it is given are of these fields. */
    RowProperties(List<String> names, List<String> fields) {
        this.names = names;
        this.slots = Fields.slots(names, fields);
    }

    /** Without those that are missing. */
    String of(@Nullable Object[] values) {
        StringBuilder json = new StringBuilder("{");
        for (int i = 0; i < slots.length; i++) {
            String value = Edge.text(values, slots[i]);
            if (!value.isEmpty() && !value.equals(Edge.UNREADABLE)) {
                JsonStringEncoder.getInstance()
                        .quoteAsString(names.get(i), json.append(json.length() > 1 ? ",\"" : "\""));
                JsonStringEncoder.getInstance().quoteAsString(value, json.append("\":\""));
                json.append('"');
            }
        }
        return json.append('}').toString();
    }
}
