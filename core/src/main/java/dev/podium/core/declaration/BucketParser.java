package dev.podium.core.declaration;

import dev.podium.core.Text;
import dev.podium.core.window.BucketFormat;
import dev.podium.core.window.Buckets;
import dev.podium.core.window.Grain;
import dev.podium.core.window.StartsAt;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.Optional;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Reads and checks a field's {@code bucket}. */
final class BucketParser {
    private static final String DAYS = "yyyy-MM-dd";

    private enum Type {
        DATE
    }

    private BucketParser() {}

    /** Where the bucket has errors, days in UTC stand in, so that the group's ranges can still be checked. */
    static Optional<BucketField> parse(Section field, String fieldName) {
        return field.section(
                        "bucket",
                        "type",
                        "name",
                        "unit",
                        "timezone",
                        "writtenIn",
                        "format",
                        "pattern",
                        "startsAt",
                        "seasons")
                .map(bucket -> {
                    bucket.choice("type", Type.DATE);
                    BucketFormat format = format(bucket);
                    ZoneId zone = zone(bucket, "timezone");
                    return new BucketField(
                            fieldName,
                            bucket.text("name").orElse(fieldName),
                            format,
                            new Buckets(
                                    format.grain(),
                                    zone,
                                    startsAt(bucket, format.grain()),
                                    SeasonsParser.parse(bucket, zone)),
                            bucket.choice("unit", BucketField.Unit.MILLISECOND),
                            pattern(bucket),
                            bucket.has("writtenIn") ? zone(bucket, "writtenIn") : null);
                });
    }

    private static BucketFormat format(Section bucket) {
        String pattern = bucket.has("seasons") ? DAYS : bucket.required("format");
        Optional<BucketFormat> format = BucketFormat.of(pattern);
        if (format.isEmpty() && !pattern.isEmpty()) {
            bucket.error("format " + Text.quoted(pattern)
                    + " names no grain; use yyyy-MM, YYYY-ww, yyyy-MM-dd, yyyy-MM-dd HH,"
                    + " yyyy-MM-dd HH:mm or yyyy-MM-dd HH:mm:ss (how events write their times is \"pattern\")");
        }
        return format.or(() -> BucketFormat.of(DAYS)).orElseThrow();
    }

    private static StartsAt startsAt(Section bucket, Grain grain) {
        String text = bucket.text("startsAt").orElse(null);
        Optional<StartsAt> start = text == null ? Optional.of(StartsAt.USUAL) : StartsAt.parse(text, grain);
        if (text != null && start.isEmpty() && !bucket.has("seasons")) {
            bucket.error("startsAt " + Text.quoted(text)
                    + switch (grain) {
                        case DAY -> " must be a time such as \"04:00\", since the format is of days";
                        case WEEK ->
                            " must be a day and a time such as \"TUESDAY 17:00\", since the format is of weeks";
                        case MONTH ->
                            " must be a day from 1 to 28 and a time, such as \"15 00:00\", since the format is of months";
                        default ->
                            " is for days, weeks and months, and the format is of " + grain.word() + "s; leave it out";
                    });
        }
        return start.orElse(StartsAt.USUAL);
    }

    private static ZoneId zone(Section bucket, String key) {
        String zone = bucket.text(key).orElse("UTC");
        try {
            return ZoneId.of(zone);
        } catch (DateTimeException unknown) {
            bucket.error(
                    key + " " + Text.quoted(zone) + " is unknown; use an offset such as \"+09:00\" or a zone such as "
                            + Text.quoted(Text.nearest(zone, new TreeSet<>(ZoneId.getAvailableZoneIds()))
                                    .orElseThrow()));
            return ZoneId.of("UTC");
        }
    }

    private static @Nullable TimePattern pattern(Section bucket) {
        Optional<String> pattern = bucket.text("pattern");
        try {
            return pattern.map(TimePattern::new).orElse(null);
        } catch (IllegalArgumentException | DateTimeException unusable) {
            bucket.error("pattern " + Text.quoted(pattern.orElseThrow()) + " cannot be used: " + unusable.getMessage());
            return null;
        }
    }
}
