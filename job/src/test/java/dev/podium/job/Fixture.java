package dev.podium.job;

import static org.assertj.core.api.Assertions.assertThat;

import dev.podium.core.Json;
import dev.podium.core.declaration.Declarations;
import dev.podium.core.layout.Keys;
import dev.podium.job.plan.Clock;
import dev.podium.kafka.Topics;
import dev.podium.kafka.hidden.HiddenTopic;
import dev.podium.kafka.hidden.Notice;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** A folder of compatibility. Its topic has its name. */
record Fixture(String name) {
    /** What the job had been told when it wrote those of formats 2 and 3. */
    static final Set<List<String>> HIDDEN = Set.of(List.of("target", "i1"));

    static final Map<String, String> ERASED = Map.of("brand", "secret\"brand");

    Path file(String file) {
        return Path.of(System.getProperty("podium.home"), "compatibility", name, file);
    }

    Declarations declarations() {
        return Declarations.read(file("podium.yaml"));
    }

    String savepoint() {
        return file("savepoint").toUri().toString();
    }

    List<PurchaseEvent> events() throws IOException {
        return Files.readAllLines(file("events.jsonl")).stream()
                .map(line -> Json.read(line, PurchaseEvent.class))
                .collect(Collectors.toCollection(ArrayList::new));
    }

    /** A job with the topics that the savepoint knows. */
    LiveJob job() {
        return job(Clock.EVENT);
    }

    LiveJob job(Clock clock) {
        return new LiveJob(clock, new Topics(name + "."));
    }

    /** The same events in the same places, whatever another test has left. */
    Topic topic(List<PurchaseEvent> events) throws Exception {
        Topic.deleteAll(topic -> topic.equals(name) || topic.startsWith(name + "."));
        Topic topic = new Topic(name);
        topic.sendInOrder(events);
        return topic;
    }

    /** Without what {@link #hideAndErase} takes out. */
    static View recount(Declarations declarations, List<PurchaseEvent> events) {
        return Recount.of(declarations, events, Recount.latestTime(events), ERASED, HIDDEN);
    }

    View recount(List<PurchaseEvent> events, long now) {
        return Recount.of(declarations(), events, now, ERASED, HIDDEN);
    }

    static void hideAndErase(LiveJob job) {
        List<Notice> notices = new ArrayList<>();
        HIDDEN.forEach(value -> notices.add(Notice.of(Notice.Action.HIDE, Shop.TOPIC, value.get(0), value.get(1))));
        ERASED.forEach((field, value) -> notices.add(Notice.of(Notice.Action.ERASE, Shop.TOPIC, field, value)));
        new HiddenTopic(job.client, job.topics).write(notices);
    }

    /** Resumes beside the stored Redis at another parallelism, and has the job fill an empty one from its state. */
    void restore(LiveJob job, View stored) throws Exception {
        job.start(declarations(), 3, savepoint()).checkpoint();
        // Only now, so that the job must have found the run in its state.
        job.runId = Servers.commands().hkeys(Keys.PROGRESS).get(0);
        Servers.commands().flushall();
        // Earlier releases did not count the rows that keep leaves out.
        LiveJob.eventually()
                .untilAsserted(() -> assertThat(
                                LiveJob.redis().differencesFrom(stored, line -> !line.startsWith(Keys.BEYOND)))
                        .isEmpty());
    }

    /** Others at the offsets that the savepoint has passed, so that only state can give the right rows. */
    List<PurchaseEvent> decoys() throws IOException {
        List<PurchaseEvent> events = events();
        return Collections.nCopies(
                events.size(),
                PurchaseEvent.of("u0", "never read", Recount.latestTime(events)).edge(999, 1));
    }
}
