package dev.podium.job.internals;

import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.flink.api.common.TaskInfo;
import org.apache.flink.api.common.functions.RuntimeContext;
import org.apache.flink.metrics.MetricGroup;
import org.apache.flink.runtime.io.network.api.writer.ResultPartitionWriter;
import org.apache.flink.runtime.io.network.partition.ResultPartition;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.runtime.streamrecord.RecordAttributes;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.streaming.runtime.watermarkstatus.WatermarkStatus;
import org.apache.flink.util.OutputTag;
import org.apache.flink.util.function.RunnableWithException;

/**
 * A Flink operator as the job's stages need one. Its methods all run in the task's thread.
 *
 * <p>It passes on no watermark, so the maximal one at the end of the input moves no clock and fires no timer.
 */
public abstract class Stage<I, O> extends AbstractStreamOperator<O>
        implements OneInputStreamOperator<I, O>, Emitter<O> {
    /** The buffer timeout for a stage that calls {@link #flushSoon}. A short one has a thread for each output wake even when all is quiet. */
    public static final long FLUSHES_ITSELF = 60_000;

    private static final long serialVersionUID = 1L;

    /** The least time between two flushes. */
    private static final long FLUSH_MILLIS = 10;

    /** Records come in bursts, and this lets one end. */
    public static final long BURST_MILLIS = 2;

    private transient boolean finished;
    private transient boolean flushScheduled;
    private transient long flushedAt;

    protected abstract void process(I record) throws Exception;

    /** Sends on all that a checkpoint must cover. It is called before each barrier, and after the last record. */
    protected void beforeBarrier() throws Exception {}

    /** Does what is left once the input has ended. */
    protected void drain() throws Exception {}

    /** Emits what it has gathered. */
    protected void beforeFlush() throws Exception {}

    protected void onWatermark(long time) {}

    /** Tells whether all the streams before it have said that they have nothing to give. */
    protected void onIdle(boolean idle) {}

    /** Tells whether the events that come are old already, so that throughput matters more than delay. */
    protected void onBacklog(boolean backlog) throws Exception {}

    @Override
    public final void processElement(StreamRecord<I> record) throws Exception {
        process(record.getValue());
    }

    @Override
    public final void processWatermark(Watermark mark) {
        onWatermark(mark.getTimestamp());
    }

    @Override
    public final void processWatermarkStatus(WatermarkStatus status) {
        onIdle(status.isIdle());
    }

    @Override
    public final void processRecordAttributes(RecordAttributes attributes) throws Exception {
        onBacklog(attributes.isBacklog());
    }

    @Override
    public final void prepareSnapshotPreBarrier(long checkpointId) throws Exception {
        if (!finished) {
            beforeBarrier();
        }
    }

    @Override
    public final void finish() throws Exception {
        drain();
        beforeBarrier();
        finished = true;
    }

    /** {@link KeyedState} sets the key when it needs one, which with a cache in front is seldom. */
    @Override
    public final boolean hasKeyContext1() {
        return false;
    }

    @Override
    public final void emit(O record) {
        output.collect(new StreamRecord<>(record));
    }

    @Override
    public final <X> void emit(OutputTag<X> sideOutput, X record) {
        output.collect(sideOutput, new StreamRecord<>(record));
    }

    /** Calls {@link #onBacklog} of the next stages. */
    protected final void announceBacklog(boolean backlog) {
        output.emitRecordAttributes(new RecordAttributes(backlog));
        flushNow();
    }

    /** Sees that what has been emitted by then reaches the next tasks within a few milliseconds. */
    public final void flushSoon() {
        if (!flushScheduled) {
            flushScheduled = true;
            after(Math.max(BURST_MILLIS, FLUSH_MILLIS - Math.abs(wallTime() - flushedAt)), () -> {
                flushScheduled = false;
                flushedAt = wallTime();
                beforeFlush();
                flushNow();
            });
        }
    }

    protected final void flushNow() {
        for (ResultPartitionWriter writer : getContainingTask().getEnvironment().getAllWriters()) {
            writer.flushAll();
        }
    }

    /** Runs an action so many milliseconds from now, unless the input has ended by then. */
    @SuppressWarnings("FutureReturnValueIgnored") // Flink fails the task if the action does.
    public final void after(long millis, RunnableWithException action) {
        getProcessingTimeService().registerTimer(wallTime() + millis, time -> {
            if (!finished) {
                action.run();
            }
        });
    }

    /** Whether the input has ended, so that nothing more may be sent. */
    public final boolean hasEnded() {
        return finished;
    }

    public final long wallTime() {
        return getProcessingTimeService().getCurrentProcessingTime();
    }

    public final RuntimeContext context() {
        return getRuntimeContext();
    }

    public final TaskInfo task() {
        return getRuntimeContext().getTaskInfo();
    }

    protected final MetricGroup metrics() {
        return getMetricGroup().addGroup("podium");
    }

    protected final KeyGroups keyGroups() {
        return new KeyGroups(task().getMaxNumberOfParallelSubtasks());
    }

    protected final KeyedState keyedState() {
        return new KeyedState(this, timeServiceManager);
    }

    /** Fails the task. Any thread may call it. */
    public final void fail(Throwable failure) {
        getContainingTask().getEnvironment().failExternally(failure);
    }

    /** Whether the task can send without waiting. */
    public final boolean hasRoom() {
        return outputs().allMatch(ResultPartitionWriter::isAvailable);
    }

    /** The parallelism of each stage that the task sends to. */
    protected final List<Integer> parallelismsDownstream() {
        return outputs().map(ResultPartitionWriter::getNumberOfSubpartitions).toList();
    }

    /** The total time for which the task has had no input. */
    protected final long idleMillis() {
        return getContainingTask()
                .getEnvironment()
                .getMetricGroup()
                .getIOMetricGroup()
                .getIdleTimeMsPerSecond()
                .getAccumulatedCount();
    }

    private Stream<ResultPartitionWriter> outputs() {
        return Stream.of(getContainingTask().getEnvironment().getAllWriters());
    }

    /** Whether the tasks that follow have yet to take more than the last two buffers that this one has sent to any of them. */
    protected final boolean isAheadOfNext() {
        for (ResultPartitionWriter writer : getContainingTask().getEnvironment().getAllWriters()) {
            if (writer instanceof ResultPartition partition
                    && IntStream.range(0, partition.getNumberOfSubpartitions())
                            .anyMatch(next -> partition.getNumberOfQueuedBuffers(next) > 2)) {
                return true;
            }
        }
        return false;
    }
}
