package dev.podium.core.declaration;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.io.ContentReference;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.dataformat.yaml.JacksonYAMLParseException;
import com.fasterxml.jackson.dataformat.yaml.YAMLFactory;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import com.fasterxml.jackson.dataformat.yaml.YAMLParser;
import dev.podium.core.Json;
import java.io.IOException;
import java.io.Serializable;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.yaml.snakeyaml.error.Mark;
import org.yaml.snakeyaml.error.MarkedYAMLException;

/** A checked declaration file. It is serialized as its JSON, and read again on the other side. */
public final class Declarations implements Serializable {
    private static final long serialVersionUID = 1L;

    private final String json;

    /** Absolute, so that a history means the same files wherever the declarations are sent. */
    private final String folder;

    private final transient List<Table> tables;
    private final transient List<String> notes;

    private Declarations(String file, JsonNode root) {
        Findings first = new Findings(file);
        this.json = root.toString();
        this.folder = Path.of(file).toAbsolutePath().resolveSibling("").toString();
        // An into may name a ranking that is declared further down.
        TablesParser.parse(root, Path.of(folder), first);
        Findings findings = first.again();
        this.tables = TablesParser.parse(root, Path.of(folder), findings);
        this.notes = List.copyOf(findings.notes());
        if (!findings.errors().isEmpty()) {
            throw new DeclarationException(findings.errors());
        }
    }

    /**
     * Reads YAML if the name ends in {@code .yaml} or {@code .yml}, and else JSON.
     *
     * @throws DeclarationException with every error in the file
     */
    public static Declarations read(Path file) {
        try {
            return parse(file.toString(), Files.readAllBytes(file));
        } catch (IOException unreadable) {
            String why = unreadable instanceof NoSuchFileException
                    ? "no such file"
                    : unreadable instanceof AccessDeniedException ? "permission denied" : unreadable.getMessage();
            throw refusal(file.toString(), "", "cannot be read: " + why);
        }
    }

    /** As {@link #read}, for the text of a file with that name. */
    public static Declarations parse(String file, String text) {
        return parse(file, text.getBytes(UTF_8));
    }

    private static Declarations parse(String file, byte[] content) {
        boolean yaml = file.toLowerCase(Locale.ROOT).matches("(?s).*\\.ya?ml");
        try {
            return new Declarations(
                    file, yaml ? Yaml.read(content) : strict(new ObjectMapper()).readTree(content));
        } catch (JsonProcessingException broken) {
            JsonLocation at = broken.getLocation();
            String place = at == null ? "" : "line " + at.getLineNr() + ", column " + at.getColumnNr();
            throw refusal(file, place, "not valid " + (yaml ? "YAML: " : "JSON: ") + Json.reason(broken));
        } catch (IOException notText) {
            throw refusal(file, "", "not UTF-8 text: " + notText.getMessage());
        }
    }

    /** The tables that have a ranking or a rollup, or that one looks up. */
    public List<Table> tables() {
        return tables;
    }

    /** Each ranking and rollup once, as its own group declares it. */
    public List<Aggregation> aggregations() {
        return tables.stream()
                .flatMap(table -> table.aggregations().stream())
                .filter(aggregation -> !aggregation.feeder())
                .toList();
    }

    /** What counts in one of {@link #aggregations}: first its own group, and then those that add {@code into} it. */
    public List<Feed> feeds(AggregationId id) {
        return sources(id).stream()
                .filter(feed -> !(feed.aggregation() instanceof LookedUp))
                .toList();
    }

    /** All that its rows depend on: its {@link #feeds}, and what they look up. */
    public List<Feed> sources(AggregationId id) {
        return tables.stream()
                .flatMap(table -> table.aggregations().stream()
                        .filter(aggregation -> aggregation.id().equals(id))
                        .map(aggregation -> new Feed(table, aggregation)))
                .sorted(Comparator.comparing(feed -> feed.aggregation().feeder()))
                .toList();
    }

    public Optional<Table> table(String database, String name) {
        return tables.stream()
                .filter(table ->
                        table.database().equals(database) && table.name().equals(name))
                .findFirst();
    }

    public boolean hasFeed() {
        return aggregations().stream()
                .anyMatch(aggregation -> aggregation.standings().announced() > 0);
    }

    public boolean hasLookups() {
        return tables.stream().flatMap(table -> table.aggregations().stream()).anyMatch(LookedUp.class::isInstance);
    }

    /** The tables of each topic. */
    public Map<String, List<Table>> topics() {
        return tables.stream().collect(Collectors.groupingBy(Table::topic, LinkedHashMap::new, Collectors.toList()));
    }

    /** What is allowed but probably not meant, such as a key with no effect. */
    public List<String> notes() {
        return notes;
    }

    private Object readResolve() {
        return parse(Path.of(folder, "declarations.json").toString(), json);
    }

    private static ObjectMapper strict(ObjectMapper mapper) {
        return mapper.enable(JsonParser.Feature.STRICT_DUPLICATE_DETECTION)
                .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);
    }

    private static DeclarationException refusal(String file, String place, String message) {
        Findings findings = new Findings(file);
        findings.error(place, message);
        return new DeclarationException(findings.errors());
    }

    /** A class of its own, so that only reading YAML needs the YAML library. */
    private static final class Yaml {
        static JsonNode read(byte[] content) throws IOException {
            try (YAMLParser parser = new YAMLFactory().createParser(content)) {
                while (parser.nextToken() != null) {
                    // The tree would hold the anchor's name in place of its value.
                    if (parser.isCurrentAlias()) {
                        throw new JsonParseException(
                                parser,
                                "aliases such as *" + parser.getText() + " are not supported; write the value out");
                    }
                }
            } catch (JacksonYAMLParseException broken) {
                throw plain(broken);
            }
            return strict(new YAMLMapper().enable(YAMLParser.Feature.PARSE_BOOLEAN_LIKE_WORDS_AS_STRINGS))
                    .readTree(content);
        }

        /** The library's own message draws the line and a caret, and its place is that of the token before. */
        private static JsonParseException plain(JacksonYAMLParseException broken) {
            if (!(broken.getCause() instanceof MarkedYAMLException marked) || marked.getProblemMark() == null) {
                return broken;
            }
            Mark at = marked.getProblemMark();
            return new JsonParseException(
                    null,
                    marked.getProblem(),
                    new JsonLocation(ContentReference.unknown(), -1, at.getLine() + 1, at.getColumn() + 1));
        }
    }
}
