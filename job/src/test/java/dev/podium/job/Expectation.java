package dev.podium.job;

import dev.podium.core.declaration.Declarations;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** What a job has been sent and told, and what Redis should hold for that. A recount is slow, so each is kept until something changes. */
final class Expectation {
    private static final long MINUTE = 60_000;

    private final List<PurchaseEvent> sent = new ArrayList<>();
    private final Map<String, String> erased = new HashMap<>();
    private final Set<List<String>> hidden = new HashSet<>();
    private final Map<Question, View> recounts = new HashMap<>();

    /** No bucket is shorter than a minute. */
    private record Question(String declarations, long minute) {}

    void add(PurchaseEvent event) {
        recounts.clear();
        sent.add(event);
    }

    void erase(String field, String value) {
        recounts.clear();
        erased.put(field, value);
    }

    /** Takes a field and a value, and returns whether that is hidden now. */
    boolean hideOrUnhide(List<String> value) {
        recounts.clear();
        return !hidden.remove(value) && hidden.add(value);
    }

    Collection<String> erased() {
        return erased.values();
    }

    long latestTime() {
        return Recount.latestTime(sent);
    }

    View of(String yaml, long now) {
        return recounts.computeIfAbsent(
                new Question(yaml, now / MINUTE),
                question -> Recount.of(Declarations.parse("shop.yaml", yaml), sent, now, erased, hidden));
    }
}
