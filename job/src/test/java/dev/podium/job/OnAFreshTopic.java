package dev.podium.job;

import dev.podium.core.declaration.Declarations;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** Gives each test an empty Redis and a topic of its own. */
abstract class OnAFreshTopic {
    static final String KEY = Shop.key("k", "u");

    Topic topic;

    @BeforeEach
    void empty() throws Exception {
        Servers.commands().flushall();
        topic = new Topic();
    }

    @AfterEach
    void close() {
        topic.close();
    }

    Declarations allTime(String name) {
        return Shop.bucketed(topic.name, "yyyy-MM-dd", "", "{topk: " + name + "}");
    }
}
