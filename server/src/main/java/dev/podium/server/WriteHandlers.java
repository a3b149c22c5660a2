package dev.podium.server;

import dev.podium.core.declaration.Declarations;
import dev.podium.core.declaration.Table;
import dev.podium.core.event.Topics;
import io.javalin.http.Context;
import java.util.List;
import java.util.function.Function;

/** The routes that write. They check items against the declarations alone, so they need neither the job nor Redis. */
record WriteHandlers(Declarations declarations, Topics topics, KafkaWriter kafka, Metrics metrics) {
    List<Table> tables() {
        return declarations.tables();
    }

    Object aggregate(Context request) {
        return write(Routes.AGGREGATE, request, new EnvelopeChecker(declarations)::check);
    }

    Object sweep(Context request) {
        return write(Routes.SWEEP, request, item -> SweepItem.check(item, declarations, topics));
    }

    private Object write(String route, Context request, Function<byte[], Outcome> check) {
        List<Outcome> outcomes =
                ItemSplitter.split(Wire.body(request)).stream().map(check).toList();
        kafka.deliver(outcomes);
        outcomes.forEach(outcome -> metrics.item(route, outcome.status()));
        return new Wire.Items(outcomes.stream().map(Outcome::result).toList());
    }
}
