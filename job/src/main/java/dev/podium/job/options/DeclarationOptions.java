package dev.podium.job.options;

import dev.podium.core.declaration.DeclarationException;
import dev.podium.core.declaration.Declarations;
import java.nio.file.Path;
import picocli.CommandLine.Option;

/** Which declarations to use. */
public final class DeclarationOptions {
    @Option(
            names = {"-c", "--config"},
            paramLabel = "FILE",
            required = true,
            description = "The declarations, as JSON or YAML. Or set PODIUM_CONFIG.")
    private Path file;

    public Path file() {
        return file;
    }

    public Declarations read() {
        return read(file);
    }

    public static Declarations read(Path file) {
        try {
            return Declarations.read(file);
        } catch (DeclarationException wrong) {
            throw CommandFailure.wrongUsage(String.join("\n", wrong.errors()));
        }
    }
}
