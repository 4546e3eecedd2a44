package dev.leasehold.it.support;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.leasehold.cli.Main;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The command line, from the tests' class path: {@link #run} in this JVM, or {@link #start} as a process to signal. */
public final class Cli implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofSeconds(90);
    private static final ObjectMapper JSON = new ObjectMapper();

    private final Process process;
    private final List<String> out = Collections.synchronizedList(new ArrayList<>());
    private final List<String> err = Collections.synchronizedList(new ArrayList<>());
    private final CompletableFuture<Void> drained;

    /** What a command did. */
    public record Result(int exitCode, String out, String err) {
        public Result succeeded() {
            assertThat(exitCode).as("the exit code, after: %s", err).isZero();
            return this;
        }

        /** The output of a command that succeeded. */
        public JsonNode json() {
            return parse(succeeded().out());
        }
    }

    private Cli(Process process) {
        this.process = process;
        drained =
                CompletableFuture.allOf(collect(process.getInputStream(), out), collect(process.getErrorStream(), err));
        Runtime.getRuntime().addShutdownHook(new Thread(process::destroyForcibly));
    }

    /** Runs a command to its end in this JVM. Logs do not show in the result. */
    public static Result run(String... arguments) {
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        int code = Main.run(new PrintWriter(out), new PrintWriter(err), arguments);
        return new Result(code, out.toString(), err.toString());
    }

    public static Cli start(String... arguments) {
        return start(Map.of(), arguments);
    }

    public static Cli start(Map<String, String> environment, String... arguments) {
        return start(Programs.smallJvm(256), environment, arguments);
    }

    public static Cli start(List<String> jvmOptions, Map<String, String> environment, String... arguments) {
        ProcessBuilder builder = new ProcessBuilder(Programs.java(jvmOptions, Main.class, arguments));
        builder.environment().keySet().removeIf(name -> name.startsWith("LEASEHOLD_"));
        builder.environment().putAll(environment);
        return launch(builder);
    }

    /** Starts any program. */
    public static Cli launch(ProcessBuilder builder) {
        try {
            return new Cli(builder.start());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public Process process() {
        return process;
    }

    /** The lines of standard output so far. */
    public List<String> lines() {
        return List.copyOf(out);
    }

    public List<JsonNode> jsonLines() {
        return lines().stream().map(Cli::parse).toList();
    }

    /** The lines of standard error so far. */
    public List<String> errors() {
        return List.copyOf(err);
    }

    /** Waits for the pattern in standard output, and returns its first group. */
    public String awaitOutput(String regex) {
        Pattern pattern = Pattern.compile(regex);
        return await().atMost(PATIENCE)
                .pollInterval(Duration.ofMillis(20))
                .failFast(() -> assertThat(drained)
                        .as("the output, after: %s", errors())
                        .isNotDone())
                .until(() -> pattern.matcher(String.join("\n", lines())), Matcher::find)
                .group(1);
    }

    /** Sends SIGTERM, and waits for the end. */
    public Result terminate() {
        process.toHandle().destroy(); // Process.destroy() would close the output too.
        return awaitExit();
    }

    /** Sends SIGKILL, and waits for the end. */
    public Result kill() {
        process.toHandle().destroyForcibly();
        return awaitExit();
    }

    public Result awaitExit() {
        CompletableFuture.allOf(process.onExit(), drained)
                .orTimeout(PATIENCE.toSeconds(), TimeUnit.SECONDS)
                .join();
        return new Result(process.exitValue(), String.join("\n", lines()), String.join("\n", errors()));
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }

    private static CompletableFuture<Void> collect(InputStream stream, List<String> lines) {
        return CompletableFuture.runAsync(
                () -> new BufferedReader(new InputStreamReader(stream, UTF_8))
                        .lines()
                        .forEach(lines::add),
                task -> {
                    Thread thread = new Thread(task);
                    thread.setDaemon(true);
                    thread.start();
                });
    }

    static JsonNode parse(String text) {
        try {
            return JSON.readTree(text);
        } catch (IOException e) {
            throw new AssertionError("not JSON: " + text, e);
        }
    }
}
