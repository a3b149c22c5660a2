package dev.podium.server.write;

import dev.podium.core.declaration.Declarations;
import dev.podium.core.declaration.Table;
import dev.podium.kafka.Topics;
import dev.podium.kafka.hidden.HiddenTopic;
import dev.podium.kafka.hidden.Notice;
import dev.podium.server.wire.HttpJson;
import dev.podium.server.wire.ItemSplitter;
import io.javalin.http.Context;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Function;

/** The routes that write. They check items against the declarations alone, so they need neither the job nor Redis. */
public final class WriteHandlers implements AutoCloseable {
    private final Declarations declarations;
    private final Topics topics;
    private final KafkaWriter kafka;
    private final NoticeWriter notices;
    private final BiConsumer<String, String> count;

    /**
     * Needs no broker to be up, but fails as Kafka's producer does on settings that it cannot use.
     *
     * @param count is told the route and the status of each item
     */
    public WriteHandlers(Declarations declarations, Topics topics, Map<?, ?> kafka, BiConsumer<String, String> count) {
        this.declarations = declarations;
        this.topics = topics;
        this.kafka = new KafkaWriter(kafka);
        this.notices = new NoticeWriter(declarations, new HiddenTopic(kafka, topics));
        this.count = count;
    }

    public List<Table> tables() {
        return declarations.tables();
    }

    public Object aggregate(Context request) {
        return write(request, new EnvelopeChecker(declarations)::check);
    }

    public Object sweep(Context request) {
        return write(request, item -> SweepItem.check(item, declarations, topics));
    }

    /** Hides, unhides or erases. */
    public Object tell(Notice.Action action, Context request) {
        return answer(request, notices.write(action, ItemSplitter.split(HttpJson.body(request), "items", 10_000)));
    }

    @Override
    public void close() {
        kafka.close();
    }

    private Object write(Context request, Function<byte[], ItemOutcome> check) {
        List<ItemOutcome> outcomes = ItemSplitter.split(HttpJson.body(request), "items", 10_000).stream()
                .map(check)
                .toList();
        kafka.deliver(outcomes);
        return answer(request, outcomes);
    }

    private Object answer(Context request, List<ItemOutcome> outcomes) {
        outcomes.forEach(outcome ->
                count.accept(request.endpoint().path, outcome.status().name()));
        return new HttpJson.Items(outcomes.stream().map(ItemOutcome::result).toList());
    }
}
