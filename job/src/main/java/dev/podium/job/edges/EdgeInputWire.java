package dev.podium.job.edges;

import dev.podium.core.Json;
import dev.podium.events.Event;
import dev.podium.events.LogPlace;
import dev.podium.events.Version;
import dev.podium.job.codec.Bytes;
import dev.podium.job.codec.Decoder;
import dev.podium.job.codec.Encoder;
import dev.podium.job.codec.ValueCodec;
import dev.podium.job.codec.Wire;
import dev.podium.job.shuffle.Arrival;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The input of an edge stage between tasks. */
final class EdgeInputWire implements Wire<EdgeInput> {
    private static final long serialVersionUID = 1L;
    private static final int CHANGE = 0;
    private static final int HEARD = 1;
    private static final int FILLED = 2;
    private static final int TRUNCATED = 3;
    private static final List<Event.Type> TYPES = List.of(Event.Type.values());

    @Override
    public void write(EdgeInput input, Encoder out) {
        if (input instanceof EdgeInput.HiddenNotice heard) {
            out.size(HEARD)
                    .bytes(heard.stem().array())
                    .count(heard.offset())
                    .bytes(heard.notice().array());
            return;
        }
        if (input instanceof EdgeInput.BackfillDone filled) {
            out.size(FILLED).bytes(filled.stem().array()).size(filled.subtask()).size(filled.subtasks());
            return;
        }
        if (input instanceof EdgeInput.Truncated truncated) {
            out.size(TRUNCATED)
                    .bytes(truncated.stem().array())
                    .text(Json.write(truncated.truncate()))
                    .size(truncated.replayed() ? 1 : 0);
            return;
        }
        EdgeChange change = (EdgeChange) input;
        out.size(CHANGE)
                .bytes(change.stem().array())
                .bytes(change.ending().array())
                .size(TYPES.indexOf(change.type()))
                .size(change.version() == null ? 0 : change.version().time() ? 2 : 1);
        if (change.version() != null) {
            out.number(change.version().value());
        }
        change.arrival().write(out);
        out.count(Math.max(0, change.reached()));
        out.number(change.place().micros()).number(change.place().position());
        out.size(change.preexisting() ? 1 : 0).size(change.replayed() ? 1 : 0).size(change.values().length);
        for (Object value : change.values()) {
            ValueCodec.write(value, out);
        }
    }

    @Override
    public EdgeInput read(Decoder in) {
        int kind = in.size();
        if (kind == FILLED) {
            return new EdgeInput.BackfillDone(new Bytes(in.bytes()), in.size(), in.size());
        }
        if (kind == TRUNCATED) {
            return new EdgeInput.Truncated(
                    new Bytes(in.bytes()), Json.read(String.valueOf(in.text()), Truncate.class), in.size() == 1);
        }
        if (kind == HEARD) {
            return new EdgeInput.HiddenNotice(new Bytes(in.bytes()), in.count(), new Bytes(in.bytes()));
        }
        EdgeChange change = new EdgeChange(
                new Bytes(in.bytes()),
                new Bytes(in.bytes()),
                TYPES.get(in.size()),
                version(in),
                Arrival.read(in),
                in.count(),
                new LogPlace(in.number(), in.number()),
                in.size() == 1,
                in.size() == 1,
                new Object[in.size()]);
        Arrays.setAll(change.values(), i -> ValueCodec.read(in));
        return change;
    }

    private static @Nullable Version version(Decoder in) {
        int kind = in.size();
        return kind == 0 ? null : new Version(in.number(), kind == 2);
    }
}
