package dev.podium.core.declaration;

import dev.podium.core.Text;

/** Names one ranking or rollup. */
public record AggregationId(Kind kind, String database, String table, String name) {

    /** As messages name it: {@code ranking shop.purchases.trending}. */
    @Override
    public String toString() {
        return Text.printable(kind.word() + " " + database + "." + table + "." + name);
    }
}
