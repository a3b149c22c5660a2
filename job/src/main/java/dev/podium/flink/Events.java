package dev.podium.flink;

import dev.podium.core.declaration.Fields;
import dev.podium.core.declaration.Table;
import dev.podium.job.source.Message;
import java.io.Serializable;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.jspecify.annotations.Nullable;

/** A stream of your own type, and how to read its events. */
public final class Events<T> {
    private final DataStream<T> stream;
    private final Order<? super T> order;
    private final Map<String, Field<? super T>> fields = new LinkedHashMap<>();

    /** Says which of two events came later. It must give the same number in a replay. */
    @FunctionalInterface
    public interface Order<T> extends Serializable {
        long of(T event);
    }

    /** Reads text, a number, a {@code java.time} time, or a record, map or list of those. Null means missing. */
    @FunctionalInterface
    public interface Field<T> extends Serializable {
        @Nullable
        Object of(T event);
    }

    private Events(DataStream<T> stream, Order<? super T> order) {
        this.stream = stream;
        this.order = order;
    }

    /**
     * Starts with no fields.
     *
     * @param order such as a sequence number or a time of writing. It stands for arrival, which joins and shuffles do not
     *     keep: it decides between changes of one edge that have no version, and between events with equal times
     */
    public static <T> Events<T> of(DataStream<T> stream, Order<? super T> order) {
        return new Events<>(stream, order);
    }

    /** Gives a field under the name that the declarations use. They may reach into it, as with {@code item.category}. */
    public Events<T> field(String name, Field<? super T> field) {
        if (fields.putIfAbsent(Fields.plain(name), field) != null) {
            throw new IllegalArgumentException("The field " + name + " is given twice.");
        }
        return this;
    }

    /** A field that is never given would leave rankings empty, and nothing rejected. */
    void checkFit(Table table) {
        List<String> missing = Stream.of(
                        table.schema().identity(), table.schema().roles().keySet(), table.ownFields())
                .flatMap(Collection::stream)
                .flatMap(field -> table.schema().columns(field).stream())
                .filter(path -> fields.keySet().stream().noneMatch(name -> (path + ".").startsWith(name + ".")))
                .distinct()
                .toList();
        if (!missing.isEmpty()) {
            throw new IllegalArgumentException(table.fullName() + " reads " + String.join(", ", missing)
                    + ", but its events have only the fields " + fields.keySet() + ".");
        }
    }

    StreamExecutionEnvironment environment() {
        return stream.getExecutionEnvironment();
    }

    SingleOutputStreamOperator<Message> messages(Table table) {
        return stream.map(new ToMessage<>(Message.streamOf(table), order, fields), Message.TYPE)
                .setParallelism(stream.getParallelism());
    }
}
