package dev.leasehold.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The {@code leasehold} command. It exits with 0 on success, 1 on failure and 2 on wrong usage. */
@Command(
        name = "leasehold",
        description = "Shares partitions among the instances of an application, with leases in ZooKeeper.",
        synopsisSubcommandLabel = "COMMAND",
        versionProvider = Version.class,
        footer = {
            "",
            "Start with \"leasehold demo\". Other commands find ZooKeeper through --connect",
            "or LEASEHOLD_CONNECT, and each has its own --help.",
            "Exit codes: 0 on success, 1 on failure, 2 on wrong usage."
        })
public final class Main {
    private static final List<Class<?>> COMMANDS = List.of(
            DemoCommand.class,
            ServerCommand.class,
            JoinCommand.class,
            GroupCommand.class,
            AgentCommand.class,
            PartitionCommand.class,
            CheckpointCommand.class,
            StreamCommand.class,
            ProduceCommand.class,
            ConsumeCommand.class,
            IdentityCommand.class,
            CompletionCommand.class);

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = CommandLine.ScopeType.INHERIT,
            description = "Show this help.")
    boolean help;

    @Option(
            names = {"-V", "--version"},
            versionHelp = true,
            description = "Show the version.")
    boolean version;

    private Main() {}

    public static void main(String[] args) {
        Startup.begin();
        Stop.exitWith(() -> {
            StandardOutput out = new StandardOutput();
            PrintWriter err = utf8(new FileOutputStream(FileDescriptor.err));
            int code = run(utf8(out), err, args);
            if (code != 0 || out.loss().isEmpty()) {
                return code;
            }
            err.println(
                    "leasehold: cannot write to standard output: " + out.loss().get());
            err.flush();
            return 1;
        });
    }

    /** Runs a command in this JVM, and returns its exit code. Interrupting the thread stops it as a signal would. */
    public static int run(PrintWriter out, PrintWriter err, String... args) {
        if (args.length > 0 && args[0].equals("help")) {
            return run(
                    out,
                    err,
                    Stream.concat(Stream.of(args).skip(1), Stream.of("--help")).toArray(String[]::new));
        }
        CommandLine line = new CommandLine(new Main());
        commandsFor(args).forEach(command -> line.addSubcommand(Startup.narrowed(command, args)));
        Startup.finish();
        try {
            return line.setOut(out)
                    .setErr(err)
                    .setHelpFactory(Usage::new)
                    .setExpandAtFiles(false)
                    .setCaseInsensitiveEnumValuesAllowed(true)
                    .registerConverter(Duration.class, Durations::parse)
                    .setParameterExceptionHandler((error, all) -> Failures.wrongUsage(error))
                    .setExecutionExceptionHandler((error, command, parsed) -> Failures.failed(error, command))
                    .execute(args);
        } finally {
            // What runs until a signal flushes as it goes, and may have left a thread stuck in a pipe that nobody
            // reads.
            if (!Stop.wasSignalled()) {
                out.flush();
            }
            err.flush();
        }
    }

    /**
     * Only the one that is named, if one is: reading a command's annotations is much of the start-up time. The completion
     * script is made from all of them.
     */
    private static List<Class<?>> commandsFor(String[] args) {
        for (Class<?> command : COMMANDS) {
            if (args.length > 0 && command.getAnnotation(Command.class).name().equals(args[0])) {
                return command == CompletionCommand.class ? COMMANDS : List.of(command);
            }
        }
        return COMMANDS;
    }

    private static PrintWriter utf8(OutputStream stream) {
        return new PrintWriter(stream, false, UTF_8);
    }
}
