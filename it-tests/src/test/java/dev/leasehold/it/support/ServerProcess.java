package dev.leasehold.it.support;

import static org.awaitility.Awaitility.await;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;

/** A server in a child process, with a scratch directory and a log that is shown if it fails to start. */
abstract class ServerProcess implements AutoCloseable {
    final Path directory;
    private Process process;

    ServerProcess(String name) {
        try {
            directory = Files.createTempDirectory("leasehold-" + name);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        Runtime.getRuntime().addShutdownHook(new Thread(this::close));
    }

    final synchronized void launch(List<String> command, Callable<Boolean> ready) {
        Process started = spawn(command);
        process = started;
        await().atMost(Duration.ofMinutes(2))
                .pollInterval(Duration.ofMillis(25))
                .failFast(() -> requireThat(started.isAlive(), command))
                .ignoreExceptionsInstanceOf(Exception.class)
                .until(ready);
    }

    final void runToEnd(List<String> command) {
        requireThat(spawn(command).onExit().join().exitValue() == 0, command);
    }

    /** Ends the server and keeps its data, so that it can be started again. */
    public final synchronized void stop() {
        if (process != null) {
            end(process);
            process.onExit().join();
            process = null;
        }
    }

    /** The running server's process. */
    public final synchronized Process process() {
        return process;
    }

    void end(Process running) {
        running.destroyForcibly();
    }

    @Override
    public final synchronized void close() {
        stop();
        try {
            if (Files.exists(directory)) {
                MoreFiles.deleteRecursively(directory, RecursiveDeleteOption.ALLOW_INSECURE);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private Process spawn(List<String> command) {
        try {
            return new ProcessBuilder(command)
                    .directory(directory.toFile())
                    .redirectErrorStream(true)
                    .redirectOutput(Redirect.appendTo(directory.resolve("log").toFile()))
                    .start();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void requireThat(boolean healthy, List<String> command) {
        if (!healthy) {
            try {
                throw new AssertionError(command.get(0) + " failed:\n" + Files.readString(directory.resolve("log")));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }
}
