package dev.podium.core.declaration;

/** The kinds of aggregation. */
public enum Kind {
    TOPK("ranking"),
    ROLLUP("rollup");

    private final String word;

    Kind(String word) {
        this.word = word;
    }

    public String word() {
        return word;
    }
}
