package dev.podium.cli.commands;

import dev.podium.cli.demo.Shoppers;
import dev.podium.cli.options.PortOptions;
import dev.podium.cli.runtime.Scratch;
import dev.podium.cli.send.OrderedProducer;
import dev.podium.cli.terminal.Terminal;
import dev.podium.job.options.CommandFailure;
import dev.podium.job.options.CommandLines;
import dev.podium.job.options.KafkaOptions;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "demo",
        description = {
            "Run the live system on an example shop, with generated traffic: 20,000 orders for the past year, then"
                    + " live purchases. It shows windows, periods, a lookup, rollups and the feed of moves.",
            "It uses servers of its own, whatever the environment names, and keeps nothing."
        },
        footer = {"  podium demo", "  podium demo --port 8080 --rate 500"})
public final class DemoCommand implements Subcommand {
    private static final int MOST_RATE = 100_000;

    @Mixin
    private PortOptions ports;

    @Option(names = "--rate", paramLabel = "N", description = "Purchases a second (default: 40).")
    private int rate = 40;

    @Option(names = "--seed", paramLabel = "N", description = "Picks the generated traffic (default: 1).")
    private long seed = 1;

    @Override
    public int execute(Terminal terminal, Map<String, String> environment) throws Exception {
        if (rate < 0 || rate > MOST_RATE) {
            throw CommandFailure.wrongUsage("--rate must be from 0 to " + Terminal.grouped(MOST_RATE) + ".");
        }
        Path example = Path.of(System.getProperty("podium.home", ""), "examples", "demo", "podium.yaml");
        try (Scratch data = Scratch.temporary()) {
            List<String> arguments = new ArrayList<>(ports.asArguments());
            arguments.addAll(List.of("--config=" + example, "--data-dir=" + data.path(), "--progress-interval=2s"));
            UpCommand up = new UpCommand();
            CommandLines.of(up, Map.of()).parseArgs(arguments.toArray(String[]::new));
            return up.execute(terminal, Map.of(), (client, parts) -> {
                OrderedProducer publisher = parts.start("traffic", () -> new OrderedProducer(client))
                        .get();
                Shoppers shoppers = new Shoppers(publisher, seed, rate);
                shoppers.sendHistory();
                terminal.say("A year of purchases is sent, and " + Terminal.grouped(rate)
                        + " more follow each second. Open the page below, or follow the leaders in another terminal:");
                terminal.say("  podium watch minute_race --kafka " + client.getProperty(KafkaOptions.SERVERS));
                return shoppers::sendDue;
            });
        }
    }
}
