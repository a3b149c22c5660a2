package dev.podium.cli.options;

import dev.podium.core.Text;
import dev.podium.core.declaration.Fields;
import dev.podium.job.options.CommandFailure;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Option;

/** Narrows a read to one value of each of some fields. */
public final class WhereOption {
    @Option(
            names = "--where",
            paramLabel = "FIELD=VALUE",
            description = "The value of a ranking's split, or of a rollup's dimension. Once for each field.")
    private List<String> pairs = new ArrayList<>();

    /** By field. */
    public Map<String, String> values() {
        Map<String, String> values = new LinkedHashMap<>();
        for (String pair : pairs) {
            String[] parts = pair.split("=", 2);
            if (parts.length < 2) {
                throw CommandFailure.wrongUsage("--where is " + Text.quoted(pair) + "; write FIELD=VALUE.");
            }
            if (values.put(Fields.plain(parts[0]), parts[1]) != null) {
                throw CommandFailure.wrongUsage("--where names " + Text.quoted(parts[0]) + " more than once.");
            }
        }
        return values;
    }
}
