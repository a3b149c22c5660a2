package dev.podium.job.source;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import org.apache.flink.api.connector.sink2.Sink;
import org.apache.flink.api.connector.sink2.SinkWriter;
import org.apache.flink.api.connector.sink2.WriterInitContext;
import org.jspecify.annotations.Nullable;

/** Appends lines to one file, which it creates for the first of them. Each line is one write, so subtasks can share it. */
record LinesSink(String file) implements Sink<String> {

    @Override
    public SinkWriter<String> createWriter(WriterInitContext context) {
        return new SinkWriter<>() {
            private @Nullable OutputStream out;

            @Override
            public void write(String line, Context unused) throws IOException {
                if (out == null) {
                    out = new FileOutputStream(file, true);
                }
                out.write((line + "\n").getBytes(UTF_8));
            }

            @Override
            public void flush(boolean endOfInput) {}

            @Override
            public void close() throws IOException {
                if (out != null) {
                    out.close();
                }
            }
        };
    }
}
