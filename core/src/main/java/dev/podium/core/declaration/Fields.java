package dev.podium.core.declaration;

/** The field names that have a meaning of their own. */
public final class Fields {
    public static final String GLOBAL = "__GLOBAL__";
    public static final String ID = "id";
    public static final String SOURCE = "source";
    public static final String TARGET = "target";
    public static final String VERSION = "version";

    private Fields() {}

    /** The one spelling of a field: {@code _source} is {@code source}, and {@code _target} is {@code target}. */
    public static String plain(String name) {
        return switch (name) {
            case "_source" -> SOURCE;
            case "_target" -> TARGET;
            default -> name;
        };
    }
}
