package dev.podium.core.declaration;

import com.fasterxml.jackson.databind.JsonNode;
import dev.podium.core.Text;
import dev.podium.core.window.Window;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;

/** Reads and checks the tables of a declaration file. */
final class TablesParser {
    private static final Pattern TOPIC = Pattern.compile("[A-Za-z0-9._-]{1,249}");

    private final List<Table> tables = new ArrayList<>();

    private final Path folder;
    private final List<String> names;

    private TablesParser(Path folder, List<String> names) {
        this.names = names;
        this.folder = folder;
    }

    static List<Table> parse(JsonNode root, Path folder, Findings findings) {
        if (!root.isObject()) {
            findings.error("", "must be an object with the key \"tables\"");
            return List.of();
        }
        List<Section> sections = new Section(root, "", findings, "tables")
                .sections(
                        "tables",
                        "database",
                        "table",
                        "topic",
                        "format",
                        "serialization",
                        "schemaFile",
                        "messageType",
                        "schema",
                        "missing",
                        "clean",
                        "onBadField",
                        "required",
                        "lookups",
                        "groups",
                        "history");
        TablesParser parser = new TablesParser(
                folder,
                sections.stream()
                        .map(section -> section.peek("database") + "." + section.peek("table"))
                        .toList());
        sections.forEach(parser::add);
        for (int i = 0; i < sections.size(); i++) {
            Table table = LookupsParser.withLookedUp(parser.tables.get(i), parser.tables);
            PathChecks.check(sections.get(i), table);
            LookupsParser.check(sections.get(i), table, parser.tables);
        }
        List<Table> tables = parser.tables.stream()
                .map(table -> LookupsParser.withLookedUp(table, parser.tables))
                .filter(table -> !table.aggregations().isEmpty())
                .toList();
        if (tables.isEmpty() && findings.errors().isEmpty()) {
            findings.error("", "declares no ranking and no rollup; \"tables\" needs a table with a group that has one");
        }
        return tables;
    }

    private void add(Section section) {
        String database = section.required("database");
        String name = section.required("table");
        Optional<Section> schema = section.section(
                "schema",
                "type",
                "id",
                "source",
                "target",
                "version",
                "retention",
                "deleteWhen",
                "updateWhen",
                "groups");
        List<Section> groups = new ArrayList<>(section.sections("groups", AggregationsParser.keys()));
        schema.ifPresent(under -> groups.addAll(under.sections("groups", AggregationsParser.keys())));
        Set<AggregationId> taken = new HashSet<>();
        String topic = section.text("topic").orElse(database + "." + name);
        Table.Format format = section.choice("format", Table.Format.JSON);
        Serialization serialization = Serialization.parse(section, folder);
        Schema edges = schema.map(TablesParser::schema).orElse(Schema.DEFAULT);
        List<Aggregation> aggregations = groups.stream()
                .flatMap(group -> AggregationsParser.parse(group, database, name, taken).stream())
                .toList();
        History history = section.section("history", HistoryParser.KEYS)
                .map(declared -> HistoryParser.parse(declared, edges, aggregations, folder))
                .orElse(null);
        Table table = new Table(
                database,
                name,
                topic,
                format,
                serialization,
                edges,
                Tidying.parse(section),
                section.names("required").stream().map(Fields::plain).distinct().toList(),
                LookupsParser.parse(section, database, names),
                aggregations,
                history);
        checkNames(section, table);
        checkFormat(section, table);
        checkLocalCounts(section, table);
        checkRequired(section, table);

        schema.ifPresent(declared -> checkConditions(declared, table));
        schema.ifPresent(declared -> checkRetention(declared, table));
        tables.add(table);
    }

    /** An array's own name stands for each element's value, which an object does not have. */
    private static void checkRequired(Section section, Table table) {
        table.unnestings().stream()
                .map(Unnesting::array)
                .filter(array -> table.required().contains(array)
                        && table.aggregations().stream()
                                .noneMatch(aggregation ->
                                        table.givenFields(aggregation).contains(array)))
                .forEach(array -> section.error("required names the array " + Text.quoted(array)
                        + "; to require an element, name a field that each has, such as " + Text.printable(array)
                        + ".id"));
    }

    private static Schema schema(Section section) {
        Map<String, List<String>> roles = new LinkedHashMap<>();
        for (String role : List.of(Fields.ID, Fields.SOURCE, Fields.TARGET, Fields.VERSION)) {
            String[] keys = role.equals(Fields.VERSION) ? new String[] {"field"} : new String[] {"field", "type"};
            section.section(role, keys).ifPresent(played -> {
                List<String> fields = role.equals(Fields.ID)
                        ? played.names("field")
                        : played.text("field").stream().toList();
                if (!fields.isEmpty()) {
                    roles.put(role, fields.stream().map(Fields::plain).toList());
                }
            });
        }
        return new Schema(
                section.choice("type", Schema.Type.IMMUTABLE_EDGE),
                roles,
                section.length("retention").orElse(null),
                condition(section, "deleteWhen"),
                condition(section, "updateWhen"));
    }

    private static List<Ranges.Predicate> condition(Section schema, String key) {
        UnaryOperator<String> named = message -> message.replaceFirst("^ranges", key)
                .replace("the group has no field with a bucket", "that is for a ranking's ranges");
        return RangesParser.parse(
                        schema.textOrEmpty(key),
                        null,
                        error -> schema.error(named.apply(error)),
                        note -> schema.note(named.apply(note)))
                .filters();
    }

    private static void checkConditions(Section section, Table table) {
        if (!table.schema().hasIdentity() && !table.schema().testedFields().isEmpty()) {
            section.error(
                    "deleteWhen and updateWhen need an identity: set type to MULTI_EDGE, and id to the rows' key");
        }
        if (table.format() == Table.Format.DEBEZIUM
                && !table.schema().updateWhen().isEmpty()) {
            section.error("updateWhen is for format json; each of Debezium's updates holds the whole row");
        }
    }

    private void checkNames(Section section, Table table) {
        if (table.database().contains("{") || table.database().contains("}")) {
            section.error("database must not contain braces, which Redis Cluster reads as a hash tag");
        }
        if (!TOPIC.matcher(table.topic()).matches()) {
            String fault = "topic " + Text.quoted(table.topic()) + " is no Kafka name";
            if (section.has("topic")) {
                section.error(fault + ": use letters, digits, '.', '_' and '-'");
            } else {
                section.note(fault + ", so the table can only be read from files; give it a \"topic\"");
            }
        }
        if (!table.name().isEmpty()
                && tables.stream().anyMatch(other -> other.fullName().equals(table.fullName()))) {
            section.error(
                    "the table " + Text.quoted(table.fullName()) + " is declared twice; put its groups in one entry");
        }
    }

    private void checkFormat(Section section, Table table) {
        if (table.format() == Table.Format.DEBEZIUM && !table.schema().hasIdentity()) {
            section.error(
                    "format debezium needs an identity: set schema.type to MULTI_EDGE, and schema.id to the primary"
                            + " key");
        }
        for (Table other : tables) {
            boolean alike =
                    other.format() == table.format() && other.serialization().equals(table.serialization());
            if (other.topic().equals(table.topic()) && !alike) {
                section.error("shares the topic " + Text.quoted(table.topic()) + " with " + other.fullName()
                        + ", whose " + (other.format() == table.format() ? "serialization or schemaFile" : "format")
                        + " differs");
            }
        }
    }

    /** A unit shows that the times are numbers. In the default one they may be text, so each event is judged by itself. */
    private static void checkLocalCounts(Section section, Table table) {
        table.buckets().stream()
                .filter(bucket -> bucket.unit() != BucketField.Unit.MILLISECOND && table.refusesNumbers(bucket))
                .forEach(bucket ->
                        section.error("the numbers in " + bucket.field() + " have no zone; " + bucket.writtenInHint()));
    }

    private static void checkRetention(Section section, Table table) {
        Schema schema = table.schema();
        Duration retention = schema.retention();
        if (!schema.hasIdentity()) {
            if (retention != null || schema.roles().containsKey(Fields.ID)) {
                section.note("id and retention have no effect, since type is IMMUTABLE_EDGE and every event counts;"
                        + " MULTI_EDGE counts each id once");
            }
            return;
        }
        for (Aggregation aggregation : table.aggregations()) {
            Window window = aggregation.window();
            long reach = window == null || aggregation instanceof RollupDeclaration || aggregation.periods() != null
                    ? 0
                    : window.reachMillis().orElse(0);
            if (retention != null && retention.toMillis() < reach) {
                section.error("retention " + Lengths.format(retention) + " is shorter than the window of "
                        + aggregation.id() + "; make it at least " + Lengths.format(Duration.ofMillis(reach)));
            }
        }
    }
}
