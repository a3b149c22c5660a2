package dev.podium.job.codec;

import java.io.Serializable;

/** How a record travels between tasks. Checkpoints are aligned, so this is never stored and may change freely. */
public interface Wire<T> extends Serializable {

    void write(T record, Encoder out);

    T read(Decoder in);
}
