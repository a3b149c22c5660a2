package dev.podium.reader;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** Runs a class's tests on a standalone Redis and on a Cluster, with a reader that knows only the URI. */
@ParameterizedClass
@EnumSource(Topology.class)
abstract class OnEachTopology {
    static final List<String> ODD = List.of("a|b", "a\\", "{x}", "}:props", "}", "Zoë", "사과", "*", " padded ", "007");

    @Parameter
    Topology topology;

    SeededRedis redis;
    Podium podium;

    @BeforeEach
    void connect() throws IOException {
        redis = topology.reset();
        podium = Podium.connect(topology.uri());
    }

    @AfterEach
    void disconnect() {
        podium.close();
    }

    Ranking ranking(String name) {
        return podium.ranking("shop", "purchases", name);
    }

    static List<String> values(List<Row> rows) {
        return rows.stream().map(Row::value).toList();
    }

    static void assertRefused(Runnable read, String... words) {
        assertThatThrownBy(read::run).isInstanceOf(InvalidReadException.class).hasMessageContainingAll(words);
    }
}
