package dev.podium.job.rows.publish;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.podium.core.layout.Keys;
import dev.podium.sink.write.RowChange;
import dev.podium.sink.write.SetChanges;
import dev.podium.sink.write.Write;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.stream.IntStream;
import org.apache.flink.api.common.TaskInfo;

/**
 * Passes writes on, with the subtask's {@code now} ahead of the rows that it has weighed or dropped by it. Readers need that of what
 * fades or expires by a clock other than theirs, since the rows may be newer than {@code asOf}. They take the greatest of all subtasks'.
 */
public final class RunClock implements Consumer<Write> {
    private final boolean needed;
    private final byte[] key;
    private final TaskInfo task;
    private final LongSupplier now;
    private final Consumer<Write> sink;
    private long told = Long.MIN_VALUE;

    public RunClock(
            List<Publication> publications,
            boolean readersKnowNow,
            String run,
            TaskInfo task,
            LongSupplier now,
            Consumer<Write> sink) {
        this.needed = publications.stream()
                .anyMatch(publication -> publication.entry.scoring().fadesByItsRun()
                        || (!readersKnowNow && publication.entry.expires()));
        this.key = Keys.clock(run).getBytes(UTF_8);
        this.task = task;
        this.now = now;
        this.sink = sink;
    }

    @Override
    public void accept(Write write) {
        if (!(write instanceof Write.NewFence)) {
            tell();
            sink.accept(write);
            return;
        }
        sink.accept(write);
        if (needed) {
            // Under a new fence Redis may have lost the clock, or have a later one of this subtask or of one that is
            // gone.
            told = Long.MIN_VALUE;
            int subtasks = task.getNumberOfParallelSubtasks();
            send(IntStream.iterate(
                            task.getIndexOfThisSubtask(),
                            i -> i < task.getMaxNumberOfParallelSubtasks(),
                            i -> i + subtasks)
                    .mapToObj(i -> RowChange.removed(name(i)))
                    .toList());
        }
    }

    /** Writes the clock if it has moved. */
    public void tell() {
        if (needed && now.getAsLong() != told) {
            told = now.getAsLong();
            send(List.of(RowChange.of(name(task.getIndexOfThisSubtask()), (double) told, null)));
        }
    }

    private void send(List<RowChange> members) {
        sink.accept(SetChanges.plain(key, members));
    }

    private static byte[] name(int subtask) {
        return Integer.toString(subtask).getBytes(UTF_8);
    }
}
