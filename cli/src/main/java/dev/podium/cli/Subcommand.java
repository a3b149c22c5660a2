package dev.podium.cli;

import dev.podium.cli.terminal.Terminal;
import java.util.Map;

/** One of {@code podium}'s commands, with its options filled in. */
interface Subcommand {
    int DONE = 0;
    int SOME_REJECTED = 3;

    /** Returns the exit status. {@link Failures} explains what it throws. */
    int execute(Terminal terminal, Map<String, String> environment) throws Exception;
}
