package dev.podium.reader;

import static java.util.Objects.requireNonNull;

import dev.podium.core.Text;
import dev.podium.core.layout.CatalogEntry;
import dev.podium.core.layout.Health;
import dev.podium.core.layout.PeriodTerms;
import dev.podium.core.layout.Progress;
import dev.podium.core.layout.Routing;
import dev.podium.core.window.Buckets;
import dev.podium.core.window.Closing;
import dev.podium.core.window.PeriodNames;
import dev.podium.core.window.Season;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.LongSupplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Finds the periods of one ranking by what a caller calls them. */
final class PeriodCalendar {
    static final String NOW = "now";

    private static final Pattern RELATIVE = Pattern.compile("now(?:([+-])([0-9]{1,4}))?");
    private static final Instant EARLIEST = Instant.parse("0001-01-01T00:00:00Z");
    private static final Instant LATEST = Instant.parse("9999-12-31T00:00:00Z");

    private final CatalogEntry entry;
    private final @Nullable Progress progress;
    private final PeriodTerms terms;
    private final PeriodNames names;
    private final Buckets buckets;
    private final Routing seen;

    PeriodCalendar(CatalogEntry entry, PeriodTerms terms, @Nullable Progress progress) {
        this.entry = entry;
        this.progress = progress;
        this.terms = terms;
        this.names = terms.names();
        this.buckets = names.buckets();
        this.seen = progress == null ? Routing.NONE : progress.counts().routingOf(entry.id());
    }

    /** Whether a period that is given so, or not at all, is another one as time passes. */
    static boolean moves(@Nullable String text) {
        return text == null || RELATIVE.matcher(text).matches();
    }

    /** Whether a text that {@link #find} has taken stands for one instant, rather than for a whole period. */
    boolean isInstant(String text) {
        return text.equals(NOW) || (!moves(text) && names.bucket(text).isEmpty());
    }

    /** Takes a name, an instant, {@code now} or {@code now-1}. */
    Period find(String text, Health health) {
        return find(text, health, this::now);
    }

    /** The same as of an instant. */
    Period find(String text, Health health, LongSupplier now) {
        Matcher relative = RELATIVE.matcher(text);
        long start = relative.matches()
                ? moved(buckets.start(now.getAsLong()), offset(relative))
                : names.bucket(text).orElseGet(() -> buckets.start(instant(text)));
        if (names.name(start) == null) {
            throw refusal(text, "is in no season", start);
        }
        if (start < oldest()) {
            throw refusal(text, "is past its retention", start);
        }
        return period(start, health);
    }

    /** The last instant up to now at which a text stood for a period. That is earlier only if time has moved it on. */
    long lastStoodFor(String text, Period period) {
        Matcher relative = RELATIVE.matcher(text);
        if (!relative.matches()) {
            return now();
        }
        long from = period.from().toEpochMilli();
        int offset = offset(relative);
        // Between seasons, now+1 is what it was in the one before, and now-1 what it will be in the one after.
        return Math.min(now(), (offset > 0 ? moved(from, 1 - offset) : buckets.end(moved(from, -offset))) - 1);
    }

    private static int offset(Matcher relative) {
        return relative.group(1) == null ? 0 : Integer.parseInt(relative.group(1) + relative.group(2));
    }

    /** Those that have begun and are kept, newest first. Buckets go back to that of the earliest event. */
    List<Period> list(int limit, Health health) {
        long newest = buckets.start(now());
        long first = Math.max(
                oldest(),
                buckets.hasSeasons()
                        ? buckets.seasons().get(0).from()
                        : buckets.start(Math.min(newest, seen.earliest())));
        return LongStream.iterate(newest, start -> start >= first, start -> buckets.start(start - 1))
                .filter(start -> names.name(start) != null)
                .limit(limit)
                .mapToObj(start -> period(start, health))
                .toList();
    }

    boolean isFinal(long from, long to, Health health) {
        Long after = terms.closeAfterMillis();
        return after != null && health.isFinal(new Closing(buckets, after), from, to);
    }

    private Period period(long start, Health health) {
        long end = buckets.end(start);
        return new Period(
                requireNonNull(names.name(start)),
                Instant.ofEpochMilli(start),
                Instant.ofEpochMilli(end),
                isFinal(start, end, health));
    }

    /** It passes over the time between seasons, unless no season lies that far away. */
    private long moved(long start, int periods) {
        if (buckets.hasSeasons() && periods != 0) {
            List<Season> seasons = buckets.seasons();
            long index = periods
                    + seasons.stream()
                            .filter(season -> periods < 0 ? season.from() < start : season.from() <= start)
                            .count()
                    - (periods < 0 ? 0 : 1);
            return index >= 0 && index < seasons.size()
                    ? seasons.get((int) index).from()
                    : buckets.start(
                            index < 0
                                    ? seasons.get(0).from() - 1
                                    : seasons.get(seasons.size() - 1).to());
        }
        long moved = start;
        for (int left = Math.abs(periods); left > 0; left--) {
            moved = periods < 0 ? buckets.start(moved - 1) : buckets.end(moved);
        }
        return moved;
    }

    private long instant(String text) {
        try {
            Instant instant = OffsetDateTime.parse(text).toInstant();
            if (instant.isAfter(EARLIEST) && instant.isBefore(LATEST)) {
                return instant.toEpochMilli();
            }
        } catch (DateTimeException noInstant) {
            // The refusal gives the other spellings too.
        }
        List<String> seasons = buckets.seasons().stream()
                .filter(season -> season.from() >= oldest())
                .map(Season::name)
                .toList();
        throw new InvalidReadException(entry.id() + " has no period " + Text.quoted(text)
                + "; give a name, an instant with its offset, now or now-1"
                + Text.nearest(text, seasons)
                        .map(Text::quoted)
                        .or(() -> nearest(buckets.start(now())))
                        .map(name -> ". The nearest is " + name)
                        .orElse(""));
    }

    private InvalidReadException refusal(String text, String fault, long start) {
        return new InvalidReadException(entry.id() + ": the period " + Text.quoted(text) + " " + fault + "; "
                + nearest(start).map(name -> "the nearest is " + name).orElse("it keeps none"));
    }

    private Optional<String> nearest(long start) {
        long oldest = oldest();
        Optional<String> name = buckets.hasSeasons()
                ? buckets.seasons().stream()
                        .filter(season -> season.from() >= oldest)
                        .min(Comparator.comparingLong(
                                season -> season.to() <= start ? start - season.to() : Math.abs(season.from() - start)))
                        .map(Season::name)
                : Optional.ofNullable(names.name(Math.max(start, oldest)));
        return name.map(Text::quoted);
    }

    private long oldest() {
        Long retention = terms.retentionMillis();
        return retention == null ? Long.MIN_VALUE : buckets.start(now() - retention);
    }

    private long now() {
        if (terms.wallClock()) {
            return System.currentTimeMillis();
        }
        // During a resync there is no asOf, and the newest event tells where the clock stands.
        Long now = progress == null ? null : progress.asOf();
        if (now == null && seen.latest() == Routing.NONE.latest()) {
            throw new UnavailableException(
                    "the " + entry.id() + " has its periods by its job's clock, which the job has yet to report", null);
        }
        return now == null ? Math.min(seen.latest(), LATEST.toEpochMilli()) : now;
    }
}
