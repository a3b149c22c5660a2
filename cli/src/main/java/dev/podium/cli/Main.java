package dev.podium.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.podium.cli.commands.CheckCommand;
import dev.podium.cli.commands.DemoCommand;
import dev.podium.cli.commands.DropCommand;
import dev.podium.cli.commands.EraseCommand;
import dev.podium.cli.commands.ExplainCommand;
import dev.podium.cli.commands.HiddenCommand;
import dev.podium.cli.commands.HideCommand;
import dev.podium.cli.commands.InitCommand;
import dev.podium.cli.commands.RejectedCommand;
import dev.podium.cli.commands.RepublishCommand;
import dev.podium.cli.commands.RollupCommand;
import dev.podium.cli.commands.RunCommand;
import dev.podium.cli.commands.SendCommand;
import dev.podium.cli.commands.ServeCommand;
import dev.podium.cli.commands.StatusCommand;
import dev.podium.cli.commands.Subcommand;
import dev.podium.cli.commands.TopCommand;
import dev.podium.cli.commands.UnhideCommand;
import dev.podium.cli.commands.UpCommand;
import dev.podium.cli.commands.VerifyCommand;
import dev.podium.cli.commands.WatchCommand;
import dev.podium.cli.output.FailureMessages;
import dev.podium.cli.terminal.Logs;
import dev.podium.cli.terminal.Terminal;
import dev.podium.job.options.CommandFailure;
import dev.podium.job.options.CommandLines;
import java.io.PrintWriter;
import java.util.Map;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.ScopeType;

/** The {@code podium} command. */
@Command(
        name = "podium",
        description = "Exact, fresh top-K rankings: events from Kafka or files, kept by Flink, read from Redis.",
        version = "podium 3.0.0",
        synopsisSubcommandLabel = "COMMAND",
        subcommands = {
            DemoCommand.class,
            InitCommand.class,
            CheckCommand.class,
            RunCommand.class,
            UpCommand.class,
            SendCommand.class,
            TopCommand.class,
            RollupCommand.class,
            WatchCommand.class,
            StatusCommand.class,
            ServeCommand.class,
            VerifyCommand.class,
            ExplainCommand.class,
            RejectedCommand.class,
            HideCommand.class,
            UnhideCommand.class,
            EraseCommand.class,
            HiddenCommand.class,
            RepublishCommand.class,
            DropCommand.class
        },
        footer = {
            "",
            "Examples:",
            "  podium demo",
            "  podium run -c examples/shop/podium.yaml examples/shop/purchases.csv",
            "  podium up --help",
            "",
            "Exit status: 0 done, 1 failed, 2 wrong usage, declaration or input, 3 some events were rejected.",
            "",
            "Results go to standard output, and all else to standard error. Control characters in names are shown as"
                    + " escapes.",
            "",
            "An INSTANT is ISO text such as 2026-03-04T09:00:00+09:00 or 2026-03-04, in UTC if it has no offset. A"
                    + " DURATION is a whole number with ms, s, m or h.",
            "",
            "An option overrides its environment variable. PODIUM_JAVA_OPTS holds options for the JVM, such as -Xmx4g,"
                    + " and overrides JAVA_OPTS."
        })
public final class Main {
    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = ScopeType.INHERIT,
            description = "Show this help.")
    boolean help;

    @Option(
            names = {"-V", "--version"},
            versionHelp = true,
            description = "Show the version.")
    boolean version;

    private Main() {}

    public static void main(String[] args) {
        Logs.off();
        Terminal terminal =
                new Terminal(new PrintWriter(System.out, true, UTF_8), new PrintWriter(System.err, true, UTF_8));
        System.exit(execute(terminal, System.getenv(), args));
    }

    /** Returns the exit status. */
    static int execute(Terminal terminal, Map<String, String> environment, String... args) {
        CommandLine line = commandLine(environment).setOut(terminal.out()).setErr(terminal.err());
        try {
            ParseResult parsed = line.parseArgs(args);
            if (CommandLine.printHelpIfRequested(parsed)) {
                return Subcommand.DONE;
            }
            if (!parsed.hasSubcommand()) {
                line.usage(terminal.err());
                return CommandFailure.WRONG_USAGE;
            }
            return ((Subcommand) parsed.subcommand().commandSpec().userObject()).execute(terminal, environment);
        } catch (ParameterException mistake) {
            return report(CommandLines.explain(mistake), terminal);
        } catch (Exception | OutOfMemoryError failure) {
            return report(FailureMessages.explain(failure), terminal);
        }
    }

    static CommandLine commandLine(Map<String, String> environment) {
        CommandLine line = CommandLines.of(new Main(), environment);
        line.getSubcommands()
                .values()
                .forEach(command -> command.getCommandSpec()
                        .usageMessage()
                        .sortOptions(false)
                        .abbreviateSynopsis(true)
                        .parameterListHeading("%n")
                        .optionListHeading("%n")
                        .footerHeading("%nExamples:%n"));
        return line;
    }

    private static int report(CommandFailure failure, Terminal terminal) {
        failure.message().lines().forEach(terminal::note);
        return failure.status();
    }
}
