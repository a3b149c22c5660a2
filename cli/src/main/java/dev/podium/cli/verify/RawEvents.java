package dev.podium.cli.verify;

import static java.util.Objects.requireNonNull;

import dev.podium.cli.runtime.SpillFiles;
import dev.podium.cli.terminal.ProgressLine;
import dev.podium.core.declaration.Declarations;
import dev.podium.core.declaration.Table;
import dev.podium.core.window.Closing;
import dev.podium.events.Edge;
import dev.podium.events.Event;
import dev.podium.events.Mentions;
import dev.podium.events.RejectedEvent;
import dev.podium.formats.files.Disk;
import dev.podium.formats.files.EventFiles;
import dev.podium.formats.files.FileEvent;
import dev.podium.formats.files.FileEvents;
import dev.podium.formats.files.HistoryFiles;
import dev.podium.formats.files.InputFile;
import dev.podium.formats.messages.EventParser;
import dev.podium.job.coverage.Loss;
import dev.podium.kafka.hidden.HiddenLists;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;

/** The events that were read, each handed to the recounts of its table that take it. */
public final class RawEvents implements AutoCloseable {
    private final IdentityHashMap<Table, List<CountedEvents>> pasts = new IdentityHashMap<>();
    private final SpillFiles<EdgeReplay.Change> changes = new SpillFiles<>(EdgeReplay.Change.class);
    private final RowEvidence traces = new RowEvidence();
    private final Omissions omissions = new Omissions();
    private final List<Loss> losses = new ArrayList<>();
    private final RecountPlan scope;
    private final RecountedParts parts;

    /** The greatest of each partition so far. */
    private final Map<String, Long> timestamps = new HashMap<>();

    private long read;
    private long taken;

    /** Of the record that is being added; null unless a row is being explained. */
    private @Nullable String origin;

    private long greatestTime = Edge.NO_TIME;

    private interface Taker {
        void take(Event event) throws RejectedEvent;
    }

    public RawEvents(RecountPlan scope, HiddenLists lists) throws IOException {
        this.scope = scope;
        this.parts = new RecountedParts(traces, scope.entity(), scope.focus());
        for (Table table : scope.tables()) {
            scope.aggregations(table).stream()
                    .filter(aggregation -> scope.obstacle(aggregation) == null)
                    .collect(Collectors.groupingBy(aggregation -> Optional.ofNullable(scope.cut(table, aggregation))))
                    .forEach((cut, aggregations) -> {
                        TableRecount recount = new TableRecount(
                                table,
                                aggregations,
                                scope::closes,
                                new Removals(table, scope.declarations(), lists),
                                changes,
                                parts,
                                omissions);
                        pasts.computeIfAbsent(table, key -> new ArrayList<>())
                                .add(new CountedEvents(table, cut.orElse(null), recount));
                    });
        }
    }

    /** Files that hold all that was ranked. */
    public void addFiles(EventFiles files) throws IOException {

        readAll(files.open(), files.size(), files.parser(), event -> {
            observe(event);
            pasts(event).forEach(past -> past.recount().add(event, "files", position(0), false));
        });
    }

    /** To be called before any event of a topic is added. */
    public void addHistories(Disk disk, Declarations declarations) throws IOException {
        for (Map.Entry<Table, List<InputFile>> history : scope.histories().entrySet()) {
            Table table = history.getKey();
            List<InputFile> files = history.getValue();
            readAll(
                    new HistoryFiles(disk, table, requireNonNull(table.history())).open(files),
                    files.stream().mapToLong(InputFile::size).sum(),
                    EventParser.ofHistory(table, declarations),
                    this::takeFromHistory);
        }
    }

    long read() {
        return read;
    }

    /** Complete once there are verdicts. */
    Omissions omissions() {
        return omissions;
    }

    /** Whether there were records, and not one gave an event. */
    boolean areAllLeftOut() {
        return read > 0 && taken == 0;
    }

    @Override
    public void close() throws IOException {
        try (changes;
                parts;
                traces) {
            // Each is closed, even if the other fails.
        }
    }

    /** {@code meanwhile} is whether it arrived while Redis was being read. */
    void add(EventParser parser, ConsumerRecord<byte[], byte[]> record, boolean meanwhile) {
        String lane = record.topic() + "-" + record.partition();
        long greatest = timestamps.merge(lane, record.timestamp(), Math::max);
        origin = scope.focus() == null
                ? null
                : "topic " + record.topic() + ", partition " + record.partition() + ", offset " + record.offset();
        InputPosition arrival = new InputPosition(
                greatest,
                record.offset(),
                Closing.arrival(greatest, record.timestamp(), System.currentTimeMillis()),
                origin);
        add(
                () -> parser.parse(record.key(), record.value()),
                () -> parser.mentions(record.key(), record.value()),
                event -> {
                    observe(event);

                    for (CountedEvents past : pasts(event)) {
                        if (past.takesFromTopic(event, record.partition(), record.offset())) {
                            past.recount().add(event, lane, arrival, meanwhile);
                        }
                    }
                });
    }

    /** 0 if no event had a time. */
    long greatestTime() {
        return Math.max(0, greatestTime);
    }

    RowEvidence traces() {
        return traces;
    }

    /** What the topics no longer have. */
    List<Loss> losses() {
        return losses;
    }

    /** To be called once, after the last event. The recounts of one table take much the same edges. */
    void finish() {
        pasts.values()
                .forEach(own -> omissions.addNeverInserted(own.stream()
                        .mapToLong(past -> past.recount().finish())
                        .max()
                        .orElse(0)));
        parts.join();
    }

    private void takeFromHistory(Event event) throws RejectedEvent {
        for (CountedEvents past : pasts(event)) {
            if (past.takesFromHistory(event)) {
                observe(event);
                past.recount().add(event, "history", position(Long.MIN_VALUE), false);
            }
        }
    }

    private void readAll(FileEvents input, long bytes, EventParser parser, Taker taker) throws IOException {
        omissions.heed(parser);
        try (input;
                ProgressLine progress = new ProgressLine("Recounting", bytes)) {
            for (FileEvent next = input.next(); next != null; next = input.next()) {
                RejectedEvent fault = next.fault();
                if (fault == null) {
                    FileEvent event = next;
                    origin = scope.focus() == null ? null : event.origin();
                    add(() -> event.events(parser), () -> event.mentions(parser), taker);
                } else {
                    read++;
                    omissions.reject(fault);
                }
                progress.reach(input.position());
            }
        }
    }

    private interface Parsing {
        List<Event> events() throws RejectedEvent;
    }

    private void add(Parsing message, Supplier<Mentions> mentions, Taker taker) {
        read++;
        List<Event> events;
        try {
            events = message.events();
            if (events.isEmpty()) {
                omissions.passOver();
            }
        } catch (RejectedEvent asByTheJob) {
            omissions.reject(asByTheJob);
            RowFocus focus = scope.focus();
            if (focus != null && !asByTheJob.isPartlyCounted()) {
                focus.noteRejected(String.valueOf(origin), mentions.get(), asByTheJob.reason());
            }
            events = asByTheJob.effects();
        }
        taken += events.size();
        try {
            for (Event event : events) {
                taker.take(event);
            }
        } catch (RejectedEvent noTimeToCutBy) {
            omissions.reject(noTimeToCutBy);
        }
    }

    private InputPosition position(long timestamp) {
        return new InputPosition(timestamp, read, Closing.ON_TIME, origin);
    }

    private void observe(Event event) {
        greatestTime = Math.max(greatestTime, event.edge().latestTime());
    }

    private List<CountedEvents> pasts(Event event) {
        return pasts.getOrDefault(event.table(), List.of());
    }
}
