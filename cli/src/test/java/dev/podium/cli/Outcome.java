package dev.podium.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.podium.cli.terminal.Terminal;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;

/** How a command ended, and what it printed. */
record Outcome(int status, String out, String err) {
    static final Path HOME = Path.of(System.getProperty("podium.home"));
    static final Path SHOP = HOME.resolve("examples/shop/podium.yaml");
    static final Path PURCHASES = HOME.resolve("examples/shop/purchases.csv");

    /** Runs the command in this JVM. */
    static Outcome podium(Object... words) {
        return podium(Map.of(), words);
    }

    static Outcome podium(Map<String, String> environment, Object... words) {
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        int status = Main.execute(
                new Terminal(new PrintWriter(out), new PrintWriter(err)),
                environment,
                Stream.of(words).map(String::valueOf).toArray(String[]::new));
        return new Outcome(status, out.toString(), err.toString());
    }

    Outcome endedWith(int expected) {
        assertThat(status).as("the status of %s", this).isEqualTo(expected);
        assertThat(out + err).doesNotContain("\tat ");
        return this;
    }

    /** The one line that it gave as its reason. */
    String refusal(int expected) {
        assertThat(endedWith(expected).err.lines()).hasSize(1);
        return err.strip();
    }
}
