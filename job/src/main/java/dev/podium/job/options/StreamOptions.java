package dev.podium.job.options;

import dev.podium.core.declaration.Declarations;
import dev.podium.formats.schemas.Schemas;
import dev.podium.job.plan.Clock;
import dev.podium.job.plan.Consent;
import dev.podium.job.plan.Run;
import dev.podium.job.source.KafkaInput;
import dev.podium.kafka.Topics;
import dev.podium.sink.link.RedisTarget;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.Properties;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;
import picocli.CommandLine.TypeConversionException;

/** What a job takes that reads from Kafka. */
public final class StreamOptions {
    @Option(
            names = "--clock",
            paramLabel = "wall|event",
            description = "What now is: the system's time (the default), or the greatest time in any event read.")
    private ClockName clock = ClockName.WALL;

    @Option(
            names = "--start",
            paramLabel = "WHERE",
            converter = Start.class,
            description =
                    "Where a job without state starts to read: earliest (the default), latest or an instant. Until the"
                            + " first checkpoint the consumer group remembers the offsets, so submitting again skips"
                            + " nothing more.")
    private String start = "earliest";

    @Option(names = "--from-now", description = "Let a ranking that is new to the state count from now on.")
    private boolean fromNow;

    @Option(
            names = "--backfill",
            description =
                    "Count new, changed and incomplete rankings from the history and the topic, while the others stay"
                            + " live.")
    private boolean backfill;

    @Option(
            names = "--accept-gap",
            description = "Go on although a topic has lost records that would count, or was made anew.")
    private boolean acceptGap;

    @Option(
            names = "--progress-interval",
            paramLabel = "DURATION",
            description = "How often asOf is renewed (default: 30s).")
    private Duration progressInterval = Duration.ofSeconds(30);

    private enum ClockName {
        WALL,
        EVENT
    }

    static final class Start implements ITypeConverter<String> {
        @Override
        public String convert(String text) {
            try {
                return text.equals("earliest") || text.equals("latest")
                        ? text
                        : TimeArguments.instant(text, ZoneOffset.UTC).toString();
            } catch (TypeConversionException neither) {
                throw new TypeConversionException(neither.getMessage() + ", nor earliest or latest");
            }
        }
    }

    /** Also creates the topics that are missing. */
    public KafkaInput input(
            Properties client, Declarations declarations, Schemas schemas, Topics topics, String consumerGroup) {
        return KafkaInput.prepare(client, declarations, schemas, topics, consumerGroup, start);
    }

    public Run run(String id, Declarations declarations, RedisTarget redis) {
        if (fromNow && backfill) {
            throw CommandFailure.wrongUsage(
                    "--from-now and --backfill exclude each other: a new ranking either leaves out earlier events or"
                            + " counts them.");
        }
        return new Run(
                id,
                declarations,
                clock == ClockName.WALL ? Clock.WALL : Clock.EVENT,
                redis,
                new Consent(fromNow, backfill, acceptGap),
                progressInterval);
    }
}
