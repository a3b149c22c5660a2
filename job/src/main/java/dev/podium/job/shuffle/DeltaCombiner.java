package dev.podium.job.shuffle;

import dev.podium.core.declaration.BucketField;
import dev.podium.core.window.Buckets;
import dev.podium.job.plan.Plan;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Adds up two deltas of one aggregation where that changes no result. Not thread-safe. */
public final class DeltaCombiner {
    private final @Nullable Buckets buckets;

    /** Whether a row needs only the newest properties and the best operand of a bucket. */
    private final boolean picksOne;

    /** The bucket that was last asked about. */
    private long start;

    private long end;

    public DeltaCombiner(Plan plan) {
        BucketField bucket = plan.declared().group().bucket();
        this.buckets = bucket == null ? null : bucket.buckets();
        this.picksOne = !plan.edgesGoInAnyOrder()
                && !plan.carriesHolder()
                && !plan.declared().standings().earliest()
                && switch (plan.metric()) {
                    case COUNT, SUM, AVG, MAX, MIN, LAST -> true;
                    case DISTINCT -> false;
                };
    }

    /** Null if they must stay apart. */
    RowInput.@Nullable Add combine(RowInput.Add one, RowInput.Add other) {
        if (!one.row().equals(other.row())
                || !one.key().equals(other.key())
                || !shareABucket(one.time(), other.time())) {
            return null;
        }
        Delta first = one.delta();
        Delta second = other.delta();
        return picksOne
                        || (Objects.equals(first.candidate(), second.candidate())
                                && Objects.equals(first.operand(), second.operand()))
                ? new RowInput.Add(one.key(), one.row(), Math.max(one.time(), other.time()), first.plus(second))
                : null;
    }

    private boolean shareABucket(long one, long other) {
        if (buckets == null) {
            return true;
        }
        if (other < start || other >= end) {
            start = buckets.start(other);
            end = buckets.end(start);
        }
        return one >= start && one < end;
    }
}
