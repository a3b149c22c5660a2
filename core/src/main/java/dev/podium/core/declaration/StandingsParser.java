package dev.podium.core.declaration;

import dev.podium.core.Text;
import dev.podium.core.window.Window;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** Reads and checks the keys of a ranking that make its {@link Standings}. */
final class StandingsParser {
    static final List<String> KEYS =
            List.of("order", "ties", "places", "zero", "minCount", "halfLife", "keep", "notify");

    /** With a shorter one, a score would have too few digits left for the metric. */
    private static final Duration LEAST_HALF_LIFE = Duration.ofMinutes(1);

    /** A row's exact sum takes a bit for each. */
    private static final int MOST_HALF_LIVES = 1000;

    private static final int MOST_ANNOUNCED = 100;

    private enum Order {
        DESC,
        ASC
    }

    private enum Ties {
        VALUE,
        EARLIEST
    }

    private enum Places {
        DISTINCT,
        SHARED
    }

    private enum Zero {
        SHOW,
        HIDE
    }

    private StandingsParser() {}

    static Standings parse(Section section, Group group, @Nullable Window window) {
        boolean byField = section.isObject("ties");
        boolean earliest = !byField && section.choice("ties", Ties.VALUE) == Ties.EARLIEST;
        boolean shared = section.choice("places", Places.DISTINCT) == Places.SHARED;
        if (shared && (earliest || byField)) {
            section.error("places: SHARED cannot stand beside ties, which gives equal metrics an order; leave one out");
        }
        if (earliest && group.bucket() == null) {
            section.error("ties: EARLIEST compares the times of events, so the group needs a field with a bucket");
        }
        Optional<Duration> halfLife = section.length("halfLife");
        halfLife.ifPresent(length -> checkHalfLife(section, length, group, window));
        boolean ascending = section.choice("order", Order.DESC) == Order.ASC;
        return new Standings(
                ascending,
                earliest,
                byField ? tieBreak(section, group) : null,
                shared,
                showsZero(section, group, ascending, halfLife.isPresent()),
                section.integer("minCount", 1, Long.MAX_VALUE).orElse(1L),
                halfLife.orElse(null),
                section.integer("keep", 1, Integer.MAX_VALUE)
                        .map(Long::intValue)
                        .orElse(null),
                section.integer("notify", 1, MOST_ANNOUNCED).orElse(0L).intValue());
    }

    private static Standings.TieBreak tieBreak(Section section, Group group) {
        Section ties = section.section("ties", "by", "order").orElseThrow();
        if (!group.type().adds() && !group.type().picks()) {
            section.error("ties.by is for COUNT, SUM, MAX, MIN and LAST, and this group's type is " + group.type());
        } else if (section.has("halfLife")) {
            section.error("ties.by cannot stand beside halfLife, since its sum would not fade; leave one out");
        }
        String field = Fields.plain(ties.required("by"));
        BucketField bucket = group.bucket();
        if (bucket != null && field.equals(bucket.field())) {
            section.error("ties.by takes a number, and " + Text.quoted(field)
                    + " is the events' time; for whoever got there first, write ties: EARLIEST");
        }
        return new Standings.TieBreak(field, ties.choice("order", Order.DESC) == Order.ASC);
    }

    /** Where the least comes first, 0 is a score like any other, as par is in golf. */
    private static boolean showsZero(Section section, Group group, boolean ascending, boolean fades) {
        boolean shows = section.choice("zero", ascending && !fades ? Zero.SHOW : Zero.HIDE) == Zero.SHOW;
        if (section.has("zero") && !group.type().adds()) {
            section.error("zero is for a COUNT or a SUM; a row of type " + group.type()
                    + " is shown while any event counts in it, so leave zero out");
        } else if (shows && fades) {
            section.error("zero: show cannot stand beside halfLife, whose scores are logarithms; leave one out");
        }
        return shows && group.type().adds();
    }

    private static void checkHalfLife(Section section, Duration halfLife, Group group, @Nullable Window window) {
        OptionalLong span = window == null ? OptionalLong.empty() : window.spanMillis();
        if (!group.type().adds()) {
            section.error("halfLife fades a COUNT or a SUM, and this group's type is " + group.type());
        } else if (halfLife.compareTo(LEAST_HALF_LIFE) < 0) {
            section.error("halfLife must be at least 1m");
        } else if (span.isEmpty() && !section.has("periods")) {
            section.error("halfLife needs a sliding window with both ends, such as ranges: \"hour:bt:now-71h,now\"");
        } else if ((span.orElse(1) - 1) / halfLife.toMillis() >= MOST_HALF_LIVES) {
            section.error(String.format(
                    Locale.ROOT,
                    "the window spans %s, and the limit is %,d times the halfLife; shorten the window",
                    Lengths.format(Duration.ofMillis(span.getAsLong())),
                    MOST_HALF_LIVES));
        }
    }
}
