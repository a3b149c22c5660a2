package dev.podium.cli.output;

import static java.util.Objects.requireNonNullElse;

import dev.podium.cli.terminal.Terminal;
import dev.podium.cli.terminal.TextTable;
import dev.podium.cli.verify.RowAccount;
import dev.podium.cli.verify.RowFocus;
import dev.podium.core.Json;
import java.math.BigDecimal;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What {@code podium explain} prints. */
public final class AccountLines {
    private AccountLines() {}

    private record Whole(
            List<RowFocus.Mention> counted,
            List<RowFocus.Mention> adjustments,
            List<RowFocus.Mention> notCounted,
            @Nullable BigDecimal total,
            @Nullable BigDecimal redis,
            List<String> incomplete) {}

    /** {@code stored} is null if Redis shows no such row. */
    public static void print(Terminal terminal, RowAccount account, @Nullable BigDecimal stored, boolean json) {
        if (json) {
            terminal.say(Json.write(new Whole(
                    account.counted(),
                    account.adjustments(),
                    account.notCounted(),
                    account.total(),
                    stored,
                    account.incomplete())));
            return;
        }
        print(
                terminal,
                "Counted",
                account.counted(),
                "leaves",
                mention -> requireNonNullElse(mention.leaves(), "never"));
        if (!account.adjustments().isEmpty()) {
            print(terminal, "Adjustments", account.adjustments(), "", mention -> "");
        }
        if (!account.notCounted().isEmpty()) {
            print(terminal, "Not counted", account.notCounted(), "reason", mention -> String.valueOf(mention.reason()));
        }
        terminal.say("Total: " + figure(account.total()) + ". Redis has " + figure(stored) + ".");
    }

    private static void print(
            Terminal terminal,
            String title,
            List<RowFocus.Mention> events,
            String heading,
            Function<RowFocus.Mention, String> last) {
        terminal.say(title + ": " + Terminal.count(events.size(), "event"));
        TextTable columns = new TextTable(List.of("origin", "time", "amount", heading));
        events.forEach(event -> columns.add(List.of(
                event.origin(),
                requireNonNullElse(event.time(), ""),
                event.value() != null
                        ? event.value()
                        : event.amount() == null ? "" : event.amount().toPlainString(),
                last.apply(event))));
        if (!events.isEmpty()) {
            columns.lines().forEach(line -> terminal.say("  " + line));
        }
        terminal.say("");
    }

    private static String figure(@Nullable BigDecimal number) {
        return number == null ? "no row" : number.toPlainString();
    }
}
