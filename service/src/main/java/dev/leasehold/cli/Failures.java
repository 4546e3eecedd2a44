package dev.leasehold.cli;

import static java.util.Objects.requireNonNullElse;

import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import org.slf4j.LoggerFactory;
import picocli.CommandLine;
import picocli.CommandLine.ParameterException;

/** Turns whatever went wrong into one line on standard error, and an exit code. */
final class Failures {
    private Failures() {}

    static int wrongUsage(ParameterException error) {
        CommandLine command = error.getCommandLine();
        if (error.getMessage() != null && error.getMessage().equals("Missing required subcommand")) {
            command.usage(command.getErr());
        } else {
            print(
                    command,
                    error.getMessage() + hint(error) + " (see "
                            + command.getCommandSpec().qualifiedName() + " --help)");
        }
        return CommandLine.ExitCode.USAGE;
    }

    static int failed(Exception error, CommandLine command) {
        LoggerFactory.getLogger(Main.class).debug("The command failed", error);
        print(command, describe(error));
        return CommandLine.ExitCode.SOFTWARE;
    }

    private static String hint(ParameterException error) {
        if (!(error instanceof CommandLine.UnmatchedArgumentException unmatched)) {
            return "";
        }
        if (unmatched.isUnknownOption()
                && !error.getCommandLine().getSubcommands().isEmpty()) {
            return "; options go after the command";
        }
        return unmatched.getSuggestions().isEmpty()
                ? ""
                : "; did you mean " + unmatched.getSuggestions().get(0) + "?";
    }

    private static String describe(Throwable error) {
        Throwable cause = error.getCause();
        if (cause != null && cause.toString().equals(error.getMessage())) {
            return describe(cause); // A wrapper with nothing of its own to say.
        }
        if (error instanceof NoSuchFileException missing) {
            return "there is no file " + missing.getFile();
        }
        if (error instanceof AccessDeniedException denied) {
            return "no permission for the file " + denied.getFile();
        }
        return requireNonNullElse(error.getMessage(), error.toString());
    }

    private static void print(CommandLine command, String message) {
        command.getErr().println("leasehold: " + Output.harmless(message.strip().replaceAll("\\s*\\R\\s*", " ")));
    }
}
