package dev.leasehold.it.support;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.google.common.base.Splitter;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import javax.tools.ToolProvider;

/** Compiles and runs programs with only what Maven gives an application that depends on {@code processor-agent}. */
public final class Application {
    private Application() {}

    /** Whether this build wrote the class path down. */
    public static boolean isKnown() {
        return System.getProperty("quick") == null;
    }

    /** Skips the calling test unless this build made the jars, as {@code mvn verify} does and {@code mvn test} does not. */
    public static void requirePackaged() {
        assumeTrue(
                classPath().stream().allMatch(Files::isRegularFile),
                "the jars are made by mvn verify, not by mvn test");
    }

    public static List<Path> classPath() {
        assumeTrue(isKnown(), "-Dquick leaves the application's class path out");
        try {
            return Splitter.on(File.pathSeparator)
                    .splitToStream(Files.readString(Path.of("target/application.classpath")))
                    .map(Path::of)
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Writes a class's source into the folder, and compiles it there. */
    public static void compile(Path folder, String name, String source) throws IOException {
        Path file = Files.writeString(folder.resolve(name + ".java"), source);
        assertThat(ToolProvider.getSystemJavaCompiler()
                        .run(null, null, null, "-proc:none", "-Werror", "-cp", join(classPath()), file.toString()))
                .as("the compiler's exit code")
                .isZero();
    }

    /** Starts a class from the folder. */
    public static Cli start(List<String> jvmOptions, Path classes, String main, String... arguments) {
        return start(jvmOptions, classPath(), classes, main, arguments);
    }

    public static Cli start(List<String> jvmOptions, List<Path> jars, Path classes, String main, String... arguments) {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(Programs.smallJvm(128));
        command.addAll(jvmOptions);
        command.addAll(List.of("-cp", join(jars) + File.pathSeparator + classes, main));
        command.addAll(List.of(arguments));
        return Cli.launch(new ProcessBuilder(command));
    }

    public static String join(List<Path> entries) {
        return entries.stream().map(Path::toString).collect(Collectors.joining(File.pathSeparator));
    }
}
