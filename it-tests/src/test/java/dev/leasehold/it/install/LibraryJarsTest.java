package dev.leasehold.it.install;

import static java.util.stream.Collectors.partitioningBy;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.common.collect.Iterables;
import dev.leasehold.admin.Admin;
import dev.leasehold.admin.GroupState;
import dev.leasehold.it.support.Application;
import dev.leasehold.it.support.Cli;
import dev.leasehold.it.support.Manual;
import dev.leasehold.it.support.Programs;
import dev.leasehold.zookeeper.EmbeddedZooKeeper;
import java.io.IOException;
import java.lang.module.ModuleFinder;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What an application gets when it depends on {@code processor-agent}. */
class LibraryJarsTest {
    private static final Duration PATIENCE = Duration.ofMinutes(1);

    @TempDir
    Path folder;

    @BeforeEach
    void requireJars() {
        Application.requirePackaged();
    }

    @Test
    void itGetsOnlyTheseJarsAndTheyAreSmall() {
        assertThat(Application.classPath())
                .map(jar -> jar.getFileName().toString().replaceFirst("-\\d.*", ""))
                .containsExactlyInAnyOrder(
                        "processor-agent",
                        "ownership-store",
                        "coordinator-core",
                        "curator-client",
                        "failureaccess",
                        "guava",
                        "jspecify",
                        "netty-buffer",
                        "netty-codec",
                        "netty-common",
                        "netty-handler",
                        "netty-resolver",
                        "netty-transport",
                        "netty-transport-classes-epoll",
                        "netty-transport-native-unix-common",
                        "slf4j-api",
                        "zookeeper",
                        "zookeeper-jute");
        assertThat(Application.classPath().stream()
                        .mapToLong(jar -> jar.toFile().length())
                        .sum())
                .isLessThan(11_500_000);
    }

    @ParameterizedTest
    @CsvSource({
        "coordinator-core, dev.leasehold.core, core/strategy/LoadBalancingStrategy",
        "ownership-store, dev.leasehold.zookeeper, zookeeper/ZooKeeperOptions",
        "processor-agent, dev.leasehold.agent, agent/Agent",
        "service, dev.leasehold.service, service/Service"
    })
    void eachJarHasItsModuleNameSourcesAndJavadoc(String artifact, String module, String type) throws IOException {
        Path sources;
        try (DirectoryStream<Path> found =
                Files.newDirectoryStream(Path.of("..", artifact, "target"), "*-sources.jar")) {
            sources = Iterables.getOnlyElement(found);
        }
        String base = sources.toString().replace("-sources.jar", "");

        assertThat(ModuleFinder.of(Path.of(base + ".jar")).find(module)).isPresent();
        assertThat(entries(sources)).contains("dev/leasehold/" + type + ".java");
        assertThat(entries(Path.of(base + "-javadoc.jar"))).contains("index.html", "dev/leasehold/" + type + ".html");
        assertThat(Manual.page("install.md")).contains("| `" + artifact + "` | `" + module + "` |");
    }

    @Test
    void theReadmeExampleSharesItsPartitionsFromTheClassPathAndTheModulePath() throws Exception {
        Application.compile(
                folder, "Poller", Manual.blocks("../README.md", "java").get(0));
        Map<Boolean, List<Path>> ours = Application.classPath().stream()
                .collect(partitioningBy(
                        jar -> jar.startsWith(Path.of("..").toAbsolutePath().normalize())
                                && jar.getParent().endsWith("target")));
        List<String> asModules =
                List.of("--module-path", Application.join(ours.get(true)), "--add-modules", "dev.leasehold.agent");

        try (EmbeddedZooKeeper zooKeeper = EmbeddedZooKeeper.start();
                Admin admin = Admin.connect(zooKeeper.address());
                Cli first = Application.start(List.of(), folder, "Poller", zooKeeper.address());
                Cli second = Application.start(asModules, ours.get(false), folder, "Poller", zooKeeper.address())) {
            first.awaitOutput("(item)");
            second.awaitOutput("(item)");
            admin.waitUntil("orders", group -> group.summarize().isSettledWith(2), PATIENCE);
            assertThat(admin.describe("orders").agents()).allMatch(agent -> agent.owned() == 4);

            first.terminate();
            await().atMost(PATIENCE)
                    .until(() -> Manual.find(String.join("\n", second.lines()), "partition (\\d+)").stream()
                                    .distinct()
                                    .count()
                            == 8);
            second.terminate();

            assertThat(admin.describe("orders").state()).isEqualTo(GroupState.EMPTY);
            assertThat(Iterables.concat(first.lines(), second.lines()))
                    .as("the items of both, each of which went on from the other's checkpoints")
                    .doesNotHaveDuplicates();
        }
    }

    @Test
    void theTestKitNeedsNothingMoreAndASourceNamesTheClientThatItNeeds() throws IOException {
        Application.compile(folder, "Trial", """
                import dev.leasehold.events.*;
                import dev.leasehold.source.*;
                import dev.leasehold.testkit.*;

                public class Trial {
                    public static void main(String[] uris) {
                        EventHandler handler = (event, partition) -> System.out.println(event.text());
                        %s
                        for (String uri : uris) {
                            try (Source source = Sources.open(uri, "orders")) {
                                source.create(1);
                            } catch (IllegalStateException e) {
                                System.out.println(e.getMessage());
                            }
                        }
                    }
                }
                """.formatted(
                        Iterables.find(Manual.blocks("events.md", "java"), block -> block.contains("TestGroup"))));

        String nobody = "127.0.0.1:" + Programs.freePort();
        try (Cli trial = Application.start(
                List.of(),
                folder,
                "Trial",
                "redis://" + nobody,
                "kafka://" + nobody,
                "jdbc:postgresql://" + nobody + "/none")) {
            assertThat(trial.awaitExit().succeeded().out())
                    .containsSubsequence(
                            "first",
                            "second",
                            "add redis.clients:jedis",
                            "add org.apache.kafka:kafka-clients",
                            "add org.postgresql:postgresql");
        }
    }

    private static List<String> entries(Path jar) throws IOException {
        try (ZipFile zip = new ZipFile(jar.toFile())) {
            return zip.stream().map(ZipEntry::getName).toList();
        }
    }
}
