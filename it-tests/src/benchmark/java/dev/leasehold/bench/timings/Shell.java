package dev.leasehold.bench.timings;

import static com.google.common.base.Preconditions.checkState;

import com.google.common.base.Splitter;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.Writer;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Runs {@code bin/leasehold} as a user does. A command is its arguments, separated by spaces. */
record Shell(String zooKeeper, Path directory) {
    private static final Path JAR = Path.of("service/target/leasehold.jar");

    Shell {
        checkState(Files.exists(JAR), "%s is missing; run \"mvn -DskipTests package\" first", JAR.toAbsolutePath());
    }

    void run(String command) throws IOException, InterruptedException {
        Process process = builder(command).redirectOutput(Redirect.DISCARD).start();
        check(process.waitFor() == 0, command);
    }

    /** For a command that runs on: the time until it has printed so many lines. It is then stopped. */
    double millisUntil(int lines, String command) throws IOException, InterruptedException {
        long began = System.nanoTime();
        Process process = builder(command).start();
        try (BufferedReader output = process.inputReader()) {
            check(output.lines().limit(lines).count() == lines, command);
            double millis = (System.nanoTime() - began) / 1e6;
            process.toHandle().destroy();
            output.transferTo(Writer.nullWriter());
            process.waitFor();
            return millis;
        } finally {
            process.destroyForcibly();
        }
    }

    private ProcessBuilder builder(String command) {
        List<String> words = new ArrayList<>(
                List.of(Path.of("bin/leasehold").toAbsolutePath().toString()));
        Splitter.on(' ').split(command).forEach(words::add);
        ProcessBuilder builder = new ProcessBuilder(words)
                .directory(directory.toFile())
                .redirectError(directory.resolve("errors").toFile());
        builder.environment().keySet().removeIf(name -> name.startsWith("LEASEHOLD_"));
        builder.environment().put("LEASEHOLD_CONNECT", zooKeeper);
        builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
        return builder;
    }

    private void check(boolean succeeded, String command) throws IOException {
        checkState(succeeded, "%s failed: %s", command, succeeded ? "" : Files.readString(directory.resolve("errors")));
    }
}
