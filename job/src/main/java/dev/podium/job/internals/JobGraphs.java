package dev.podium.job.internals;

import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.runtime.jobgraph.JobGraph;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.graph.StreamGraph;
import org.apache.flink.streaming.api.transformations.WithBoundedness;

/** What Flink makes of a drawn job. */
public final class JobGraphs {
    private JobGraphs() {}

    /** Whether all of a stream's sources end. */
    public static boolean isBounded(DataStream<?> stream) {
        return stream.getTransformation().getTransitivePredecessors().stream()
                .noneMatch(step ->
                        step instanceof WithBoundedness source && source.getBoundedness() != Boundedness.BOUNDED);
    }

    /** In the form that a MiniCluster takes. */
    public static JobGraph of(StreamExecutionEnvironment env, String name) {
        StreamGraph graph = env.getStreamGraph();
        graph.setJobName(name);
        return graph.getJobGraph();
    }
}
