package dev.podium.job;

import static dev.podium.job.LiveJob.eventually;
import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import dev.podium.core.declaration.Declarations;
import dev.podium.core.declaration.Explanation;
import dev.podium.core.layout.CatalogEntry;
import dev.podium.core.layout.Keys;
import dev.podium.core.layout.Progress;
import dev.podium.job.internals.CacheSize;
import dev.podium.job.plan.Consent;
import dev.podium.kafka.hidden.HiddenTopic;
import dev.podium.kafka.hidden.Notice;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Stream;

/** One job, what is done to it, and what Redis should hold after that. */
final class Ordeal implements AutoCloseable {
    /** An edge has one in all its events or in none, so it makes no difference when it is erased. */
    private static final Map<String, String> SECRETS =
            new TreeMap<>(Map.of("target", "secret-item", "category", "secret\\aisle", "brand", "secret\"brand"));

    private static final List<List<String>> HIDEABLE = List.of(
            List.of("target", "i1"),
            List.of("target", "i2"),
            List.of("target", "a|b"),
            List.of("source", "u1"),
            List.of("brand", "z"));

    private final Random random;
    private final Topic products;
    private final FailingRedis redis;
    private final LiveJob job;

    /** Null on the event clock. */
    private final SetClock wall;

    /** Null if the job has been upgraded from a release, whose declarations it keeps. */
    private final Assortment assortment;

    private Topic topic;
    private String yaml;
    private Declarations declarations;

    /** On the wall clock: when the model last changed, and when that was by hiding or erasing. */
    private long lastChange;

    private long lastRemoval;
    private boolean madeAnew;
    private boolean backfilled;

    private final Expectation expected = new Expectation();
    private final List<String> log = new ArrayList<>();
    private String checkpoint;
    private boolean redisHasLost;

    /** When Redis last lost data. An earlier report may speak of what is gone. */
    private long disturbedAt;

    /** Whether a backfill or an erasure may be under way. Those go on only with checkpoints. */
    private boolean busy;

    /** With a fixture, whose events are on the topic, the job resumes from its savepoint. */
    Ordeal(
            Random random,
            Topic topic,
            Topic products,
            FailingRedis redis,
            LiveJob job,
            SetClock wall,
            String schemaType,
            Fixture upgraded)
            throws Exception {
        this.random = random;
        this.topic = topic;
        this.products = products;
        this.redis = redis;
        this.job = job;
        this.wall = wall;
        this.assortment = upgraded == null ? new Assortment(random, topic.name, products.name, schemaType) : null;
        declare(upgraded == null ? assortment.toString() : Files.readString(upgraded.file("podium.yaml")));
        job.redisUri = redis.uri();
        job.settings.setString(CacheSize.OPTION.key(), Shop.pick(random, List.of("20k", "200k", "32m")));
        checkpoint = upgraded == null ? null : upgraded.savepoint();
        if (upgraded != null && upgraded.name().startsWith("format-2")) {
            Fixture.ERASED.forEach(expected::erase);
            Fixture.HIDDEN.forEach(expected::hideOrUnhide);
            Fixture.hideAndErase(job);
        }
        job.start(declarations, 1 + random.nextInt(3), checkpoint);
        if (upgraded != null) {
            upgraded.events().stream()
                    .filter(event -> declarations.tables().get(0).schema().hasIdentity()
                            || event.type().equals("INSERT"))
                    .forEach(expected::add);
            job.runId = eventually()
                    .until(() -> redis.ask(commands -> commands.hkeys(Keys.PROGRESS)), runs -> !runs.isEmpty())
                    .get(0);
        }
    }

    /** Sets the wall clock to a few minutes past an hour of the day after a time, when no bucket is about to end. */
    void pass(long time) {
        wall.set(time / Shop.DAY * Shop.DAY
                + Duration.ofHours(random.nextInt(3, 21)).plusMinutes(5).toMillis());
        lastChange = wall.now();
    }

    static PurchaseEvent withSecrets(PurchaseEvent event) {
        int place = Integer.parseInt(event.fields().get("id")) % 17;
        return SECRETS.entrySet().stream()
                .skip(place)
                .findFirst()
                .map(secret -> event.with(secret.getKey(), secret.getValue()))
                .orElse(event);
    }

    void send(List<PurchaseEvent> given) throws Exception {
        List<PurchaseEvent> events = wall == null
                ? given
                : given.stream().map(event -> event.with("reached", wall.now())).toList();
        events.stream().filter(event -> !isRejected(event)).forEach(expected::add);
        topic.send(events.stream().filter(event -> !event.isProduct()).toList());
        products.send(events.stream().filter(PurchaseEvent::isProduct).toList());
        lastChange = wall == null ? 0 : wall.now();
        if (random.nextInt(5) == 0) {
            log.add("Redis saves");
            redis.remember();
        }
        if (random.nextBoolean() && !busy) {
            // The next fault then finds rows in Redis that no checkpoint has.
            log.add("wait");
            eventually().ignoreExceptions().untilAsserted(() -> {
                View stored = redis.ask(View::of);
                assertThat(stored.differencesFrom(wanted(stored), Ordeal::isOnTime))
                        .isEmpty();
            });
        }
    }

    private boolean isRejected(PurchaseEvent event) {
        return assortment != null
                && assortment.requires
                && !event.isProduct()
                && "".equals(event.fields().get("category"));
    }

    /** Holds what Redis and the feed say at this moment to their promises. */
    void look() {
        if (wall != null) {
            Promises.Reading reading = eventually()
                    .ignoreExceptions()
                    .until(
                            () -> Optional.ofNullable(redis.ask(commands -> Promises.Reading.of(commands, job.runId))),
                            read -> true)
                    .orElse(null);
            if (reading != null
                    && reading.catalog().stream()
                            .allMatch(entry -> entry.description().equals(Explanation.of(declarations, entry.id())))
                    && reading.progress().writtenAt() > disturbedAt) {
                Promises.checkAnswers(reading, wanted(reading.rows()), lastChange, lastRemoval, wall.now());
            }
        }
        if (declarations.hasFeed()) {
            Promises.checkChains(Feeds.read(job), expected.erased());
        }
    }

    void act() throws Exception {
        switch (random.nextInt(24)) {
            case 0, 1, 2, 3 -> {
                log.add("checkpoint");
                checkpoint = job.checkpoint();
            }
            case 4 -> settle();
            case 5, 6 -> {
                log.add("task failure");
                job.failATask();
            }
            case 7, 8, 9 -> {
                log.add("crash and rescale");
                restart();
            }
            case 10, 11, 12 -> backfill();
            case 13, 14 -> hideOrUnhide();
            case 15, 16 -> erase();
            case 17, 18, 19, 20 -> {
                redisHasLost = true;
                log.add(redis.lose(random));
                disturbedAt = System.currentTimeMillis();
            }
            case 23 -> makeTheTopicAnew();
            case 21 -> {
                log.add("Redis stalls");
                redis.stall(random);
            }

            default -> {
                boolean failover = random.nextBoolean();
                log.add(failover ? "JobManager failover while Kafka is down" : "broker restart");
                Servers.stopKafka(failover ? job::failOverTheJobManager : () -> {});
            }
        }
    }

    /** Once the job says that it is through, Redis must be exact at once. */
    void settle() {
        log.add("settle");
        long now = now();
        // Each report is of the checkpoint before it, so the last of three knows all that Kafka has now.
        for (int reports = 0; reports < 3; reports++) {
            long since = System.currentTimeMillis();
            Progress settled = eventually()
                    .ignoreExceptions()
                    .until(
                            () -> {
                                checkpoint = job.checkpoint();
                                return Progress.parse(redis.ask(commands -> commands.hget(Keys.PROGRESS, job.runId)));
                            },
                            progress -> progress.writtenAt() > since
                                    && progress.asOf() != null
                                    && progress.asOf() >= now
                                    && Long.valueOf(0).equals(progress.lag())
                                    && progress.backfill() == null
                                    && progress.erasure() == null);
            assertThat(settled.missing().isEmpty() || madeAnew).isTrue();
        }
        View stored = eventually().ignoreExceptions().until(() -> redis.ask(View::of), read -> true);
        View wanted = wanted(stored);
        assertThat(stored.differencesFrom(wanted, Ordeal::isOnTime)).isEmpty();
        look();
        if (declarations.hasFeed()) {
            eventually()
                    .untilAsserted(() -> Promises.checkLastRecords(
                            Feeds.read(job), declarations, wanted, lastRemoval == 0 && !backfilled));
        }
        busy = false;
    }

    @Override
    public String toString() {
        return "after " + log + " with\n" + requireNonNullElse(assortment, topic.name);
    }

    /** The job keeps what it has counted, and says that it may lack more. */
    private void makeTheTopicAnew() throws Exception {
        if (assortment == null) {
            return;
        }
        settle();
        log.add("the topic is made anew");
        job.crash();
        topic = topic.madeAnew();
        madeAnew = true;
        job.consent = new Consent(false, false, true);

        restart();
        checkpoint = job.checkpoint();
        eventually()
                .ignoreExceptions()
                .untilAsserted(() -> assertThat(CatalogEntry.parse(
                                        redis.ask(commands -> commands.hget(Keys.CATALOG, "TOPK|shop|purchases|week")))
                                .coverage()
                                .gaps())
                        .isNotEmpty());
    }

    private void backfill() throws Exception {
        if (assortment == null || madeAnew) {
            return;
        }
        log.add("backfill, from\n" + assortment + "\n");
        checkpoint = checkpoint == null ? job.checkpoint() : checkpoint;
        assortment.change();
        declare(assortment.toString());
        backfilled = true;
        job.consent = new Consent(false, true, false);
        restart();
    }

    private void declare(String text) {
        yaml = text;
        declarations = Declarations.parse("shop.yaml", text);
    }

    private void hideOrUnhide() {
        List<String> value = Shop.pick(random, HIDEABLE);
        boolean hide = expected.hideOrUnhide(value);
        tell(hide ? Notice.Action.HIDE : Notice.Action.UNHIDE, value.get(0), value.get(1));
    }

    private void erase() {
        String field = Shop.pick(random, List.copyOf(SECRETS.keySet()));
        expected.erase(field, SECRETS.get(field));
        busy = true;
        tell(Notice.Action.ERASE, field, SECRETS.get(field));
    }

    private void tell(Notice.Action action, String field, String value) {
        log.add(action + " " + field + "=" + value);
        new HiddenTopic(job.client, job.topics).write(List.of(Notice.of(action, Shop.TOPIC, field, value)));
        lastRemoval = wall == null ? 1 : wall.now();
    }

    private void restart() throws Exception {
        job.crash();
        // A job submitted without state cannot know rows whose owner Redis has lost for its own.
        job.replace = checkpoint == null && redisHasLost;
        busy |= job.consent.backfill();
        job.start(declarations, 1 + random.nextInt(3), checkpoint);
    }

    private long now() {
        return wall == null ? expected.latestTime() : wall.now();
    }

    private View wanted(View stored) {
        View wanted = expected.of(yaml, now());
        return yaml.contains("lingering")
                ? wanted.allowingLingering(
                        stored,
                        Stream.of(1, 2)
                                .map(days -> expected.of(assortment.lingering(days), now()))
                                .toList())
                : wanted;
    }

    @Override
    public void close() {
        topic.close();
    }

    /** The fixtures of release 1 have a ranking whose buckets stay for 20 days, which {@link FormatOneTest} follows. */
    private static boolean isOnTime(String line) {
        return !line.contains("|delayed|");
    }
}
