package dev.podium.job.shuffle;

import static java.util.Objects.requireNonNull;

import dev.podium.job.codec.Bytes;
import dev.podium.job.codec.Decoder;
import dev.podium.job.codec.Encoder;
import dev.podium.job.codec.Wire;

/** The feed stage's input as bytes, between tasks. */
final class FeedInputWire implements Wire<FeedInput> {
    private static final long serialVersionUID = 1L;
    private static final int LEADERS = 0;
    private static final int WHOLE = 1;
    private static final int REPORTED = 2;
    private static final int HEARD = 3;

    @Override
    public void write(FeedInput input, Encoder out) {
        out.bytes(input.key().array());
        if (input instanceof FeedInput.Leaders leaders) {
            out.size(LEADERS)
                    .bytes(leaders.splits().array())
                    .size(leaders.shard())
                    .number(leaders.now())
                    .raw(leaders.rows().array());
        } else if (input instanceof FeedInput.Whole whole) {
            out.size(WHOLE).size(whole.aggregation()).size(whole.subtask()).size(whole.subtasks());
        } else if (input instanceof FeedInput.Reported reported) {
            out.size(REPORTED).text(reported.progress());
        } else if (input instanceof FeedInput.HiddenNotice heard) {
            out.size(HEARD).count(heard.offset()).raw(heard.notice().array());
        }
    }

    @Override
    public FeedInput read(Decoder in) {
        Bytes key = new Bytes(in.bytes());
        return switch (in.size()) {
            case LEADERS ->
                new FeedInput.Leaders(key, new Bytes(in.bytes()), in.size(), in.number(), new Bytes(in.rest()));
            case WHOLE -> new FeedInput.Whole(key, in.size(), in.size(), in.size());
            case REPORTED -> new FeedInput.Reported(key, requireNonNull(in.text()));
            default -> new FeedInput.HiddenNotice(key, in.count(), new Bytes(in.rest()));
        };
    }
}
