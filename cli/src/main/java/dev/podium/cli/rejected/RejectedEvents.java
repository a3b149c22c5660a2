package dev.podium.cli.rejected;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.podium.cli.runtime.SpillFiles;
import dev.podium.core.Json;
import dev.podium.events.Rejection;
import dev.podium.kafka.hidden.Notice;
import java.io.IOException;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The records of the rejected topic, on disk. It gives each event once, though a restored job writes some again, and in the order of its input. */
public final class RejectedEvents implements AutoCloseable {
    private static final Pattern LAST_NUMBER = Pattern.compile("(?s)(.*?)([0-9]{1,18})");

    private final SpillFiles<Rejection> spill = new SpillFiles<>(Rejection.class);
    private final Set<String> passedOver = new TreeSet<>();
    private boolean empty = true;
    private long foreign;

    public RejectedEvents() throws IOException {}

    /** With a table, it takes only that table's. */
    public void add(byte @Nullable [] record, @Nullable String table) {
        Rejection read = parse(record);
        if (read == null) {
            foreign++;
        } else if (table == null
                || tables(read).stream().anyMatch(name -> name.equals(table) || name.endsWith("." + table))) {
            empty = false;
            Matcher place = LAST_NUMBER.matcher(read.origin());
            spill.add(
                    read,
                    "events",
                    place.matches()
                            ? place.group(1) + HexFormat.of().toHexDigits(Long.parseLong(place.group(2)))
                            : read.origin(),
                    Notice.hash(read.text()));
        } else {
            passedOver.addAll(tables(read));
        }
    }

    /** If it has taken no event, the tables of those that it has passed over. */
    public Set<String> onlyOtherTables() {
        return empty ? passedOver : Set.of();
    }

    /** How many records were no rejections. */
    public long foreign() {
        return foreign;
    }

    public void forEach(Consumer<Rejection> action) {
        AtomicReference<List<String>> last = new AtomicReference<>(List.of());
        spill.forEach("events", event -> {
            List<String> identity = List.of(event.origin(), event.text());
            if (!identity.equals(last.getAndSet(identity))) {
                action.accept(event);
            }
        });
    }

    /** A record that names none is taken to be of the table that its topic is called after. */
    static List<String> tables(Rejection event) {
        List<String> named = event.tables();
        return named != null
                ? named
                : event.origin().startsWith("topic ")
                        ? List.of(event.origin().substring("topic ".length()).split(",", 2)[0])
                        : List.of();
    }

    private static @Nullable Rejection parse(byte @Nullable [] record) {
        try {
            Rejection read = record == null ? null : Json.read(new String(record, UTF_8), Rejection.class);
            return read == null
                            || Stream.of(read.origin(), read.reason(), read.text())
                                    .anyMatch(Objects::isNull)
                    ? null
                    : read;
        } catch (IllegalArgumentException other) {
            return null;
        }
    }

    @Override
    public void close() throws IOException {
        spill.close();
    }
}
