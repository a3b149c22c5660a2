package dev.podium.core.declaration;

import dev.podium.core.Text;
import dev.podium.core.window.Season;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads and checks a bucket's {@code seasons}. */
final class SeasonsParser {
    /** A read would take these for something other than a name. */
    private static final Pattern RESERVED = Pattern.compile("now([+-][0-9]+)?|(?s).*\\x00.*");

    private static final int LONGEST_NAME = 100;

    private SeasonsParser() {}

    /** Earliest first. */
    static List<Season> parse(Section bucket, ZoneId zone) {
        if (!bucket.has("seasons")) {
            return List.of();
        }
        Stream.of("format", "startsAt")
                .filter(bucket::has)
                .forEach(key -> bucket.error(
                        key + " cannot stand beside seasons, which say when each bucket starts; leave it out"));
        List<Section> declared = bucket.sections("seasons", "name", "from", "to");
        if (declared.isEmpty()) {
            bucket.error("seasons needs at least one, such as {name: spring, from: 2026-03-01, to: 2026-06-01}");
        }
        List<Season> seasons = new ArrayList<>();
        for (Section season : declared) {
            String name = season.required("name");
            Optional<Long> from = instant(season, "from", zone);
            Optional<Long> to = instant(season, "to", zone);
            if (RESERVED.matcher(name).matches() || name.length() > LONGEST_NAME) {
                season.error("a season cannot be called " + Text.quoted(name) + "; use up to " + LONGEST_NAME
                        + " characters, and not now");
            }
            if (from.isPresent() && to.isPresent()) {
                add(season, new Season(name, from.get(), to.get()), seasons);
            }
        }
        seasons.sort(Comparator.comparingLong(Season::from));
        return List.copyOf(seasons);
    }

    private static void add(Section declared, Season season, List<Season> earlier) {
        if (season.to() <= season.from()) {
            declared.error("the season " + Text.quoted(season.name()) + " must end after it starts");
        }
        for (Season other : earlier) {
            if (other.name().equals(season.name())) {
                declared.error("there is already a season called " + Text.quoted(season.name()));
            } else if (other.from() < season.to() && season.from() < other.to()) {
                declared.error("the season " + Text.quoted(season.name()) + " overlaps " + Text.quoted(other.name())
                        + "; one may start at the instant when the other ends");
            }
        }
        earlier.add(season);
    }

    private static Optional<Long> instant(Section season, String key, ZoneId zone) {
        String text = season.required(key).strip();
        String iso = text.length() == "2026-03-03".length() ? text + "T00:00" : text.replace(' ', 'T');
        try {
            return Optional.of((iso.matches(".*T.*[Z+-].*")
                            ? OffsetDateTime.parse(iso).toInstant()
                            : LocalDateTime.parse(iso).atZone(zone).toInstant())
                    .toEpochMilli());
        } catch (DateTimeParseException | ArithmeticException notATime) {
            if (!text.isEmpty()) {
                season.error(key + " " + Text.quoted(text) + " must be a date or a time, such as \"2026-03-03T17:00\"");
            }
            return Optional.empty();
        }
    }
}
