package dev.leasehold.it.install;

import static java.util.Comparator.comparingInt;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import dev.leasehold.it.support.Application;
import dev.leasehold.it.support.Cli;
import dev.leasehold.it.support.Http;
import dev.leasehold.it.support.Manual;
import dev.leasehold.it.support.Programs;
import dev.leasehold.it.support.RedisServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * {@code leasehold.jar}, alone in a folder. It runs on the newest JDK that is installed beside the build's, since new
 * JVMs warn of more, and every other test has the build's own.
 */
class CommandJarTest {
    private static final Path JAVA_HOME = Path.of(System.getProperty("java.home"));
    private static final String AS_WITH_TLS = "-Dzookeeper.clientCnxnSocket=org.apache.zookeeper.ClientCnxnSocketNetty";

    private Path folder;
    private Path jdk;

    @BeforeEach
    void copyTheJar(@TempDir Path temporary) throws IOException {
        Application.requirePackaged();
        folder = Files.createDirectory(temporary.resolve("any folder"));
        Files.copy(Path.of("../service/target/leasehold.jar"), folder.resolve("leasehold.jar"));
        try (Stream<Path> installed = Files.list(JAVA_HOME.getParent())) {
            jdk = installed
                    .filter(home -> Files.exists(home.resolve("release")) && Files.exists(home.resolve("bin/java")))
                    .max(comparingInt(CommandJarTest::featureVersion))
                    .orElse(JAVA_HOME);
        }
    }

    @Test
    void theLauncherTellsTheVersionFromAnyFolderThroughALink() throws IOException {
        String version = Manual.find(Manual.page("../pom.xml"), "<version>(.*)</version>")
                .get(0);
        Path link = Files.createSymbolicLink(
                folder.resolve("leasehold"), Path.of("../bin/leasehold").toAbsolutePath());
        ProcessBuilder launcher = new ProcessBuilder(link.toString(), "--version").directory(folder.toFile());
        launcher.environment().put("JAVA_HOME", JAVA_HOME.toString());

        assertThat(quiet(Cli.launch(launcher).awaitExit()))
                .isEqualTo("leasehold " + version + " on Java " + System.getProperty("java.version"));
        assertThat(Manual.page("getting-started.md")).contains("<version>" + version + "</version>");
        assertThat(Manual.page("../README.md")).contains("processor-agent:" + version);
    }

    @Test
    void itServesAndCarriesEventsWithoutAWarning() throws IOException {
        String stream =
                " --stream from-the-jar --source " + RedisServer.shared().uri();
        Files.writeString(folder.resolve("orders.csv"), "customer,total\nada,5\n");
        try (Cli demo = start("demo --port 0")) {
            Http http = new Http(URI.create(demo.awaitOutput("(http://\\S+)")));
            String connect = " " + demo.awaitOutput("(--connect \\S+)");
            assertThat(http.get("/").body()).contains("<title>Leasehold");
            assertThat(http.get("/openapi.json").json().get("paths")).isNotEmpty();
            assertThat(http.get("/metrics").body()).contains("leasehold_groups 1");

            Cli.run(("stream create --partitions 2" + stream).split(" ")).succeeded();
            quiet(start("produce --key-field customer orders.csv" + stream).awaitExit());
            try (Cli consumer = start("consume --group billing" + stream + connect)) {
                consumer.awaitOutput("(\"key\":\"ada\")");
                assertThat(quiet(start("group describe billing" + connect, AS_WITH_TLS)
                                .awaitExit()))
                        .contains("billing");
                quiet(consumer.terminate());
            }
            quiet(demo.terminate());
        }
    }

    private Cli start(String arguments, String... jvmOptions) {
        List<String> command = new ArrayList<>(List.of(jdk.resolve("bin/java").toString()));
        command.addAll(Programs.smallJvm(256));
        command.addAll(List.of(jvmOptions));
        command.addAll(List.of("-jar", "leasehold.jar"));
        command.addAll(List.of(arguments.split(" ")));
        return Cli.launch(new ProcessBuilder(command).directory(folder.toFile()));
    }

    /** The output of a command that succeeded, and whose JVM and libraries had nothing to say. */
    private static String quiet(Cli.Result result) {
        assertThat(result.succeeded().err()).doesNotContain("WARNING", "SEVERE", "ERROR", "SLF4J", "\tat ");
        return result.out();
    }

    private static int featureVersion(Path home) {
        try {
            String release = Files.readString(home.resolve("release"));
            return Integer.parseInt(Iterables.getFirst(Manual.find(release, "JAVA_VERSION=\"(\\d+)"), "0"));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
