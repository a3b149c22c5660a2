package dev.podium.job;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.podium.core.Json;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** An event of the table shop.purchases. Its time is in the field {@code at}, in milliseconds; an empty value is null. */
record PurchaseEvent(String type, Map<String, String> fields) {

    static PurchaseEvent of(String user, String item, String time) {
        return of(user, item, millis(time));
    }

    static PurchaseEvent of(String user, String item, long time) {
        return new PurchaseEvent("INSERT", Map.of("source", user, "target", item, "at", Long.toString(time)));
    }

    static PurchaseEvent change(String type, int id, int version) {
        return new PurchaseEvent(type, Map.of()).edge(id, version);
    }

    static long millis(String time) {
        return Instant.parse(time.length() == "2026-01-01".length() ? time + "T00:00:00Z" : time)
                .toEpochMilli();
    }

    PurchaseEvent edge(int id, int version) {
        return with("id", id).with("version", version);
    }

    PurchaseEvent with(String field, Object value) {
        Map<String, String> more = new TreeMap<>(fields);
        more.put(field, value.toString());
        return new PurchaseEvent(type, more);
    }

    long time() {
        return fields.getOrDefault("at", "").isEmpty() ? Long.MIN_VALUE : Long.parseLong(fields.get("at"));
    }

    /** Whether it is a change of the table shop.products instead. */
    boolean isProduct() {
        return fields.containsKey("product");
    }

    /** Its record's timestamp; 0 unless it may be late. */
    long reached() {
        return Long.parseLong(fields.getOrDefault("reached", "0"));
    }

    int partition() {
        return Integer.parseInt(fields.getOrDefault("partition", "0"));
    }

    /** The elements of the array {@code lines}, which is kept as {@code sku=price;sku=price}. */
    List<Map<String, String>> lines() {
        return Pattern.compile("([^;=]*)=([^;]*)")
                .matcher(fields.getOrDefault("lines", ""))
                .results()
                .<Map<String, String>>map(line -> new TreeMap<>(Map.of("sku", line.group(1), "price", line.group(2))))
                .toList();
    }

    byte[] json() {
        Map<String, Object> properties = new TreeMap<>(fields);
        properties.computeIfPresent("lines", (name, text) -> lines());
        // Always the same bytes: a savepoint holds a hash of the last record that it has read.
        return "{\"type\":%s,\"edge\":{\"properties\":%s}}"
                .formatted(Json.write(type), Json.write(properties))
                .getBytes(UTF_8);
    }
}
