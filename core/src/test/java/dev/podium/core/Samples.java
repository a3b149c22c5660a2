package dev.podium.core;

import dev.podium.core.declaration.Declarations;
import dev.podium.core.declaration.RankingDeclaration;
import dev.podium.core.declaration.Table;

/** Short ways to declare a table {@code shop.t}, in YAML's flow style. */
public final class Samples {
    public static final String DAYS = "format: yyyy-MM-dd";

    private Samples() {}

    public static Declarations declare(String tableKeys) {
        return Declarations.parse("d.yaml", "tables: [{database: shop, table: t, " + tableKeys + "}]");
    }

    public static Table table(String tableKeys) {
        return declare(tableKeys).tables().get(0);
    }

    public static RankingDeclaration ranking(String tableKeys) {
        return (RankingDeclaration) table(tableKeys).aggregations().get(0);
    }

    /** The key {@code groups}, with one ranking {@code r} whose bucket {@code b} is on the field {@code at}. */
    public static String bucketed(String bucketKeys, String rankingKeys) {
        return "groups: [{fields: [{name: at, bucket: {name: b, " + bucketKeys + "}}], aggregations: {topk: [{topk: r, "
                + rankingKeys + "}]}}]";
    }

    /** JSON that is written with single quotes. */
    public static String json(String text) {
        return text.replace('\'', '"');
    }
}
