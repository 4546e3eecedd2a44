package dev.leasehold.cli;

import dev.leasehold.source.Source;
import dev.leasehold.source.Sources;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** The options that name a stream. */
final class StreamOptions {
    static final String SOURCE_HELP = "redis://HOST:PORT, kafka://HOST:PORT or jdbc:postgresql://HOST:PORT/DATABASE."
            + " Default: LEASEHOLD_SOURCE, which keeps a password off the command line.";

    @Spec(Spec.Target.MIXEE)
    CommandSpec command;

    @Option(names = "--source", paramLabel = "URI", description = SOURCE_HELP)
    @Nullable
    String uri;

    @Option(names = "--stream", paramLabel = "STREAM", required = true, description = "The stream's name.")
    String name;

    /** Not a default of the option, since picocli would expand what looks like a variable in a password. */
    static Optional<String> uriOrEnvironment(@Nullable String given) {
        return Optional.ofNullable(given != null ? given : System.getenv("LEASEHOLD_SOURCE"));
    }

    Source open() {
        String source = uriOrEnvironment(uri)
                .orElseThrow(() -> new ParameterException(
                        command.commandLine(), "Say where the stream is, with --source URI or LEASEHOLD_SOURCE"));
        try {
            return Sources.open(source, name);
        } catch (IllegalArgumentException e) {
            throw new ParameterException(command.commandLine(), String.valueOf(e.getMessage()));
        }
    }
}
