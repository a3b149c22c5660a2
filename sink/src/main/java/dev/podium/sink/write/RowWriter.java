package dev.podium.sink.write;

import static java.util.Objects.requireNonNull;

import dev.podium.sink.fence.Fence;
import dev.podium.sink.fence.Mark;
import dev.podium.sink.fence.MarkWatch;
import dev.podium.sink.link.Link;
import dev.podium.sink.link.Masters;
import dev.podium.sink.link.RedisTarget;
import io.lettuce.core.RedisException;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/**
 * Pipelines batches of rows, and keeps each until Redis has acknowledged it. After any failure it connects again and
 * sends all of them again in their order, so a row's last write always lands last.
 */
public final class RowWriter implements AutoCloseable {
    private static final int BATCH_BYTES = 128 * 1024;
    private static final int BATCHES_IN_FLIGHT = 32;

    private final RedisTarget target;
    private final Link link;
    private final Deque<WriteBatch> inFlight = new ArrayDeque<>();

    private @Nullable WriteBatch filling;
    private @Nullable MarkWatch watch;
    private volatile @Nullable Mark acknowledged;
    private volatile @Nullable Throwable watchFailure;
    private boolean connected;

    public RowWriter(RedisTarget target) {
        this.target = target;
        this.link = new Link(target.uri(), "write rows");
    }

    /** Connects anew, so that the rows that follow reach the servers on which the fence was recorded. */
    public void writeUnder(Fence next) throws InterruptedException {
        if (acknowledged != null && acknowledged.fence().firstKeyGroup() != next.firstKeyGroup()) {
            throw new IllegalStateException(
                    "The stages Rows and Redis need the same parallelism. Leave operator chaining on.");
        }
        stopWatch();
        if (filling != null && filling.bytes() > 0) {
            inFlight.add(filling);
        }
        Mark first = new Mark(next, 0);
        filling = new WriteBatch(first);
        link.insist(() -> {
            connected = false;
            Masters masters = settle(0);
            masters.all().forEach(first::removeEarlier);
            return masters;
        });
        acknowledged = first;
        watch = new MarkWatch(target, this::acknowledged, failure -> watchFailure = failure);
    }

    public void add(SetChanges rows) throws InterruptedException {
        filling().add(rows);
        if (filling().bytes() >= BATCH_BYTES) {
            send();
        }
    }

    /** Sends what is buffered, waiting only if too much is in flight. Returns whether all is acknowledged. */
    public boolean send() throws InterruptedException {
        if (watchFailure != null) {
            throw new IllegalStateException("The check of Redis's rows has failed", watchFailure);
        }
        WriteBatch full = filling();
        if (full.bytes() > 0) {
            inFlight.add(full);
            filling = new WriteBatch(full.end());
        }
        link.insist(() -> settle(BATCHES_IN_FLIGHT));
        return inFlight.isEmpty();
    }

    /** Returns when Redis has acknowledged every row. */
    public void flush() throws InterruptedException {
        send();
        link.insist(() -> settle(0));
    }

    public Mark acknowledged() {
        return requireNonNull(acknowledged);
    }

    public boolean isWaiting() {
        return link.isWaiting();
    }

    private WriteBatch filling() {
        return requireNonNull(filling, "rows came before a fence");
    }

    private Masters settle(int mayRemain) throws InterruptedException {
        // What is sent again is awaited, or a Redis that takes connections and refuses writes would seem well.
        int limit = connected ? mayRemain : 0;
        Masters masters = connected ? link.masters() : connect();
        connected = false;
        inFlight.forEach(batch -> batch.sendOnce(masters));
        while (!inFlight.isEmpty()
                && (inFlight.size() > limit || inFlight.element().isAnsweredOrOverdue())) {
            inFlight.element().await();
            acknowledged = inFlight.remove().end();
        }
        connected = true;
        return masters;
    }

    private Masters connect() {
        Fence held = filling().end().fence();
        Masters masters = link.reconnect(held.writerName());
        boolean holds = held.isHeld(masters);
        // Without the lease this writer may be of an earlier attempt. If it is not, the lease says why it is missing.
        link.speakFor(holds ? held.run() : null);
        if (!holds) {
            throw new RedisException("it does not have this writer's lease");
        }
        // This writer's own earlier connection may still have commands that the server has yet to read.
        held.endWriters(masters, held.rank());
        inFlight.forEach(WriteBatch::forgetSending);
        return masters;
    }

    private void stopWatch() {
        if (watch != null) {
            watch.close();
        }
    }

    @Override
    public void close() {
        stopWatch();
        link.close();
    }
}
