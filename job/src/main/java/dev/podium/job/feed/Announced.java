package dev.podium.job.feed;

import static java.util.Objects.requireNonNull;

import dev.podium.job.codec.Decoder;
import dev.podium.job.codec.Encoder;
import dev.podium.kafka.Announcement;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/**
 * What the feed's last record of one sorted set said.
 *
 * <pre>
 * count(1 if final, + 2) fixed(fields) { count(place) text(value) }...
 * </pre>
 *
 * @param places by value, in their order
 * @param fields as {@link FollowedRanking#fields} was then; 0 if that is not known, which is stored without the 2
 */
record Announced(boolean isFinal, Map<String, Integer> places, long fields) {
    static final Announced NOTHING = new Announced(false, Map.of(), 0);

    static Announced of(boolean isFinal, List<Announcement.Leader> top, long fields) {
        Map<String, Integer> places = new LinkedHashMap<>();
        top.forEach(leader -> places.put(leader.value(), leader.place()));
        return new Announced(isFinal, places, fields);
    }

    static Announced read(Decoder in) {
        int flags = in.size();
        Announced announced = new Announced((flags & 1) != 0, new LinkedHashMap<>(), (flags & 2) == 0 ? 0 : in.fixed());
        while (!in.isAtEnd()) {
            int place = in.size();
            announced.places.put(requireNonNull(in.text()), place);
        }
        return announced;
    }

    Encoder write(Encoder out) {
        out.size(isFinal ? 3 : 2).fixed(fields);
        places.forEach((value, place) -> out.size(place).text(value));
        return out;
    }

    /** The empty value, which no row has, stands for any that are erased. So the next record is due even if no other value moves. */
    Announced without(Predicate<String> erased) {
        Map<String, Integer> kept = new LinkedHashMap<>();
        places.forEach((value, place) -> kept.put(erased.test(value) ? "" : value, place));
        return new Announced(isFinal, kept, fields);
    }

    /** Those that are among the later first rows in their order, and then those that have left. */
    List<Announcement.Step> stepsTo(Announced later) {
        List<Announcement.Step> steps = new ArrayList<>();
        later.places.forEach((value, place) -> {
            if (!place.equals(places.get(value))) {
                steps.add(new Announcement.Step(value, places.get(value), place));
            }
        });
        places.forEach((value, place) -> {
            if (!value.isEmpty() && !later.places.containsKey(value)) {
                steps.add(new Announcement.Step(value, place, null));
            }
        });
        return steps;
    }
}
