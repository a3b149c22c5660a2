package dev.podium.core.declaration;

import dev.podium.core.Text;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Checks the paths that a table names against each other, and against the ways in which other tools spell them. */
final class PathChecks {
    private static final Pattern EVERY_ELEMENT = Pattern.compile("\\[\\*]|\\[](?=\\.)|\\.\\*(?=\\.|$)");

    /** A key can be called so, as the columns of some exports are. */
    private static final Pattern BRACKETS = Pattern.compile("\\[([0-9]*)]");

    private PathChecks() {}

    static void check(Section section, Table table) {
        List<String> paths = table.paths();
        paths.forEach(path -> checkSpelling(section, path));
        table.unnestings().forEach(unnesting -> checkBeside(section, table, unnesting.array()));
        for (String field : table.tidying().clean().keySet()) {
            if (table.schema().columns(field).stream().noneMatch(paths::contains)) {
                section.note("clean has no effect on " + Text.quoted(field) + ", which the table does not read"
                        + Text.nearest(field, paths)
                                .map(nearest -> "; the nearest field is " + Text.quoted(nearest))
                                .orElse(""));
            }
        }
    }

    private static void checkSpelling(Section section, String path) {
        Matcher every = EVERY_ELEMENT.matcher(path);
        Matcher brackets = BRACKETS.matcher(path);
        if (every.find()) {
            section.error(Text.quoted(path) + " is no field; for every element, give the group unnest: "
                    + path.substring(0, every.start()) + " and write " + Text.quoted(every.replaceAll("")));
        } else if (brackets.find()) {
            section.note(Text.quoted(path) + " is read as a key with brackets in its name; for an array, "
                    + (brackets.group(1).isEmpty()
                            ? "give the group unnest: " + path.substring(0, brackets.start()) + " and write "
                                    + Text.quoted(brackets.replaceAll(""))
                            : "write " + Text.quoted(brackets.replaceAll(".$1"))));
        } else if (path.startsWith("$.")) {
            section.note(Text.quoted(path) + " is looked for under a key called $; a path is written "
                    + Text.quoted(path.substring(2)));
        }
    }

    /** What lies in an array has one value only for a group that unnests it, or under an index. */
    private static void checkBeside(Section section, Table table, String array) {
        Schema schema = table.schema();
        History history = table.history();
        Stream.concat(schema.paths().stream(), Stream.ofNullable(history == null ? null : history.field()))
                .filter(path -> isInside(array, path))
                .forEach(
                        path -> section.error(
                                Text.quoted(path) + " must have one value for the whole event, but lies in the array "
                                        + array
                                        + "; several changes in one record are not supported, nor is a history that is cut by an element's time"));
        for (Aggregation aggregation : table.aggregations()) {
            if (aggregation.group().unnest() == null) {
                table.givenFields(aggregation).stream()
                        .flatMap(field -> schema.columns(field).stream())
                        .filter(path -> isInside(array, path))
                        .findFirst()
                        .ifPresent(path -> section.note("the " + aggregation.id() + " reads " + Text.quoted(path)
                                + " without unnest: " + array + ", which another group has"));
            }
        }
    }

    private static boolean isInside(String array, String path) {
        return Unnesting.covers(array, path) && !path.substring(array.length()).matches("(?s)\\.[0-9]+(\\..*)?");
    }
}
