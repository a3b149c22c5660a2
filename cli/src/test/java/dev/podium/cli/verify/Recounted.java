package dev.podium.cli.verify;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.podium.core.declaration.Aggregation;
import dev.podium.core.declaration.Declarations;
import dev.podium.formats.messages.EventParser;
import dev.podium.kafka.hidden.HiddenLists;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.LongStream;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** A recount of records of the topic d.t, with no Redis beside it. */
final class Recounted implements AutoCloseable {
    final RawEvents events;
    private final EventParser parser;
    private boolean finished;

    Recounted(Declarations declarations, HiddenLists lists) throws IOException {
        this.events = new RawEvents(
                new RecountPlan(declarations, declarations.tables(), null, null, List.of(), run -> Optional.empty()),
                lists);
        this.parser = new EventParser(declarations.tables());
    }

    void add(String json, boolean meanwhile) {
        events.add(parser, new ConsumerRecord<>("d.t", 0, 0, null, json.getBytes(UTF_8)), meanwhile);
    }

    List<RowEvidence.Trace> traces(Aggregation aggregation) {
        if (!finished) {
            finished = true;
            events.finish();
        }
        List<RowEvidence.Trace> traces = new ArrayList<>();
        events.traces().forEach(aggregation.id(), traces::add);
        return traces;
    }

    Map<RowName, RowHistory> rows(Aggregation aggregation, long now, boolean exact) {
        ExpectedRows expectation =
                ExpectedRows.distinct(aggregation, LongStream.of(now), exact).get(0);
        Map<RowName, RowHistory> rows = new HashMap<>();
        traces(aggregation)
                .forEach(trace -> rows.computeIfAbsent(trace.row(), name -> new RowHistory(aggregation, expectation))
                        .add(trace.part()));
        return rows;
    }

    @Override
    public void close() throws IOException {
        events.close();
    }
}
