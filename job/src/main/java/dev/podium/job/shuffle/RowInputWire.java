package dev.podium.job.shuffle;

import static java.util.Objects.requireNonNull;

import dev.podium.job.codec.Bytes;
import dev.podium.job.codec.Decoder;
import dev.podium.job.codec.Encoder;
import dev.podium.job.codec.Wire;

/** The rows stage's input as bytes, between tasks. */
final class RowInputWire implements Wire<RowInput> {
    private static final long serialVersionUID = 1L;

    private static final int RECOMPUTE = 1;
    private static final int TICK = 2;
    private static final int FILLED = 3;
    private static final int HEARD = 4;
    private static final int BATCH = 0;
    private static final int SET_ASIDE = 5;
    private static final int LOOKED = 6;
    private static final int TRIED = 7;

    @Override
    public void write(RowInput input, Encoder out) {
        if (input instanceof RowInput.Batch batch) {
            head(BATCH, batch, out).raw(batch.adds().array());
        } else if (input instanceof RowInput.Recompute recompute) {
            head(RECOMPUTE, recompute, out).bytes(recompute.row().array());
        } else if (input instanceof RowInput.Looked looked) {
            looked.row().write(head(LOOKED, looked, out).number(looked.from()));
        } else if (input instanceof RowInput.Tried tried) {
            head(TRIED, tried, out).text(tried.identity());
        } else if (input instanceof RowInput.Tick tick) {
            head(TICK, tick, out).fixed(tick.time());
        } else if (input instanceof RowInput.BackfillDone filled) {
            head(FILLED, filled, out).size(filled.subtask()).size(filled.subtasks());
        } else if (input instanceof RowInput.HiddenNotice heard) {
            head(HEARD, heard, out).count(heard.offset()).bytes(heard.notice().array());
        } else if (input instanceof RowInput.SetAside event) {
            head(SET_ASIDE, event, out).text(event.whole()).text(event.bare()).text(event.mentions());
        }
    }

    private static Encoder head(int kind, RowInput input, Encoder out) {
        return out.size(kind).bytes(input.key().array());
    }

    @Override
    public RowInput read(Decoder in) {
        int kind = in.size();

        Bytes key = new Bytes(in.bytes());
        return switch (kind) {
            case BATCH -> new RowInput.Batch(key, new Bytes(in.rest()));
            case RECOMPUTE -> new RowInput.Recompute(key, new Bytes(in.bytes()));
            case FILLED -> new RowInput.BackfillDone(key, in.size(), in.size());
            case HEARD -> new RowInput.HiddenNotice(key, in.count(), new Bytes(in.bytes()));
            case SET_ASIDE ->
                new RowInput.SetAside(
                        key, requireNonNull(in.text()), requireNonNull(in.text()), requireNonNull(in.text()));
            case LOOKED -> new RowInput.Looked(key, in.number(), LookedUpRow.read(in));
            case TRIED -> new RowInput.Tried(key, requireNonNull(in.text()));
            default -> new RowInput.Tick(key, in.fixed());
        };
    }
}
