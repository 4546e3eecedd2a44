package dev.leasehold.it.support;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.fail;
import static org.junit.jupiter.api.Assumptions.abort;

import com.google.common.base.Splitter;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Finds the programs that tests run, and builds commands for child JVMs. */
public final class Programs {
    private Programs() {}

    /**
     * Finds a program on the PATH or in one of the given directories. If it is missing the calling test is skipped,
     * except under {@code CI=true}, where it fails.
     */
    public static Path require(String name, Path... otherDirectories) {
        Stream<Path> onPath = Splitter.on(File.pathSeparator)
                .omitEmptyStrings()
                .splitToStream(System.getenv().getOrDefault("PATH", ""))
                .map(Path::of);
        String reason = name + " is not installed";
        return Stream.concat(onPath, Stream.of(otherDirectories))
                .map(directory -> directory.resolve(name))
                .filter(Files::isExecutable)
                .findFirst()
                .orElseGet(
                        () -> "true".equals(System.getenv("CI")) ? fail(reason + ", and CI needs it") : abort(reason));
    }

    /** Options for a JVM that starts quickly and stays small. */
    public static List<String> smallJvm(int heapMegabytes) {
        return List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Xmx" + heapMegabytes + "m");
    }

    /** The command that runs a class's main method on the tests' class path. */
    public static List<String> java(List<String> jvmOptions, Class<?> main, String... arguments) {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(jvmOptions);
        command.addAll(List.of("-cp", System.getProperty("java.class.path"), main.getName()));
        command.addAll(List.of(arguments));
        return command;
    }

    /** Sends a child process a signal, such as STOP or CONT. */
    public static void signal(Process child, String signal) {
        try {
            Process kill = new ProcessBuilder("sh", "-c", "kill -" + signal + " " + child.pid()).start();
            assertEquals(0, kill.onExit().join().exitValue(), "exit status of kill -" + signal);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** A loopback port that was free a moment ago. */
    public static int freePort() {
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
