package dev.podium.core.declaration;

import dev.podium.core.Text;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Reads and checks what the aggregations of a group share: the amount, the fields and the bucket. */
final class GroupParser {

    private GroupParser() {}

    static Group parse(Section section) {
        Set<String> names = new HashSet<>();
        List<String> fields = new ArrayList<>();
        BucketField bucket = null;
        for (Section field : section.sections("fields", "name", "bucket")) {
            String name = Fields.plain(field.required("name"));
            Optional<BucketField> declared = BucketParser.parse(field, name);
            if (!names.add(name) && !name.isEmpty()) {
                field.error("the field " + Text.quoted(name) + " is listed twice");
            } else if (declared.isEmpty()) {
                fields.add(name);
            } else if (bucket == null) {
                bucket = declared.get();
            } else {
                field.error("a group has at most one bucket, and " + Text.quoted(bucket.field())
                        + " is one; use a second group");
            }
        }
        Group.Type type = section.choice("type", Group.Type.COUNT);
        Amount amount = amount(section, type);
        String unnest = section.text("unnest").map(Fields::plain).orElse(null);
        if (type != Group.Type.DISTINCT) {
            return new Group(type, amount, null, List.copyOf(fields), bucket, unnest);
        }
        String distinct = amount instanceof Amount.Field field && field.fallback() == null ? field.name() : "";
        if (distinct.isEmpty() && !amount.equals(Amount.Constant.ONE)) {
            section.error("valueField must be one field, since DISTINCT compares its values as text");
        }
        return new Group(type, Amount.Constant.ONE, distinct, List.copyOf(fields), bucket, unnest);
    }

    private static Amount amount(Section section, Group.Type type) {
        if (type == Group.Type.COUNT) {
            if (section.has("valueField")) {
                section.note("valueField has no effect, since type is COUNT; SUM adds it up");
            }
            return Amount.Constant.ONE;
        }
        String text = section.required("valueField");
        try {
            Amount amount = text.isEmpty() ? Amount.Constant.ONE : AmountParser.parse(text);
            amount.fields()
                    .filter(field -> type != Group.Type.DISTINCT && field.name().matches("(?s).*[-+/].*"))
                    .forEach(field -> section.note("valueField reads " + Text.quoted(field.name())
                            + " as one field's name; to add or subtract, put spaces around + and -"));
            amount.fields()
                    .filter(field -> field.name().matches("(?s)\\w+\\(.*"))
                    .forEach(field -> section.note("valueField reads " + Text.quoted(field.name())
                            + " as one field's name; the only function is coalesce"));
            return amount;
        } catch (IllegalArgumentException wrong) {
            section.error("valueField " + Text.quoted(text)
                    + " is no amount such as \"price * quantity - coalesce(discount, 0)\": " + wrong.getMessage());
            return Amount.Constant.ONE;
        }
    }
}
