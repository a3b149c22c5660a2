package dev.podium.core.declaration;

import dev.podium.core.Text;
import java.util.ArrayList;
import java.util.List;

/** Says in words how a table reads its events, where that is not the usual way. */
public final class TableExplanation {
    private TableExplanation() {}

    public static List<String> of(Table table) {
        List<String> sentences = new ArrayList<>();
        Schema schema = table.schema();
        Tidying tidying = table.tidying();
        if (!tidying.missing().isEmpty()) {
            sentences.add("In every field, "
                    + Explanation.listed(
                            tidying.missing().stream().map(Text::quoted).toList())
                    + (tidying.missing().size() == 1 ? " means" : " mean") + " missing.");
        }
        tidying.clean().forEach((field, steps) -> {
            if (!steps.isEmpty()) {
                sentences.add("Before any use, " + field + " is "
                        + Explanation.listed(
                                steps.stream().map(step -> step.words).toList()) + ".");
            }
        });
        table.buckets().stream()
                .filter(bucket -> bucket.writtenIn() != null)
                .map(bucket -> "In " + bucket.field()
                        + ", a number or a time with no zone is what the clocks showed in " + bucket.writtenIn() + ".")
                .distinct()
                .forEach(sentences::add);
        table.buckets().stream()
                .filter(table::refusesNumbers)
                .map(bucket -> "An event is rejected if " + bucket.field() + " is a number. If it is one, "
                        + bucket.writtenInHint() + ".")
                .distinct()
                .forEach(sentences::add);
        if (!schema.deleteWhen().isEmpty()) {
            sentences.add("An event deletes its edge if " + Explanation.filters(schema.deleteWhen()) + ".");
        }
        if (!schema.updateWhen().isEmpty()) {
            sentences.add("An event changes only the fields that it names if "
                    + Explanation.filters(schema.updateWhen()) + ".");
        }
        if (!table.required().isEmpty()) {
            sentences.add("An event is rejected unless it has " + Explanation.listed(table.required()) + ".");
        }
        if (tidying.skipsBadFields()) {
            sentences.add(
                    "An event with an unreadable field is set aside, and still counts where that field is not needed.");
        }
        return sentences.stream().map(Text::printable).toList();
    }
}
