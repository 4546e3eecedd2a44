package dev.leasehold.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.leasehold.admin.Admin;
import dev.leasehold.admin.GroupState;
import dev.leasehold.zookeeper.EmbeddedZooKeeper;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ManualTest {
    private static final Path ROOT = Path.of("..");

    @Test
    void theReadmeExampleOwnsItsPartitionsAndLeavesCleanly(@TempDir Path folder) throws Exception {
        Matcher example = Pattern.compile("```java\n(.*?)```", Pattern.DOTALL)
                .matcher(Files.readString(ROOT.resolve("README.md")));
        assertThat(example.find()).isTrue();
        Path source = Files.writeString(folder.resolve("Poller.java"), example.group(1));
        String classPath = System.getProperty("java.class.path") + File.pathSeparator + folder;
        assertThat(ToolProvider.getSystemJavaCompiler()
                        .run(null, null, null, "-proc:none", "-cp", classPath, source.toString()))
                .isZero();

        try (EmbeddedZooKeeper zooKeeper = EmbeddedZooKeeper.start();
                Admin admin = Admin.connect(zooKeeper.address())) {
            String launcher =
                    Path.of(System.getProperty("java.home"), "bin", "java").toString();
            Process poller = new ProcessBuilder(
                            launcher, "-XX:TieredStopAtLevel=1", "-cp", classPath, "Poller", zooKeeper.address())
                    .redirectErrorStream(true)
                    .redirectOutput(folder.resolve("output").toFile())
                    .start();
            try {
                await().atMost(Duration.ofMinutes(1))
                        .ignoreExceptions()
                        .untilAsserted(() -> assertThat(admin.describe("orders").partitions())
                                .hasSize(8)
                                .allMatch(partition -> partition.owner() != null && partition.checkpoint() != null));

                poller.destroy();

                assertThat(poller.onExit()).succeedsWithin(Duration.ofMinutes(1));
                assertThat(admin.describe("orders").state()).isEqualTo(GroupState.EMPTY);
            } finally {
                poller.destroyForcibly();
            }
        }
    }

    @Test
    void everyLinkBetweenPagesLeadsSomewhere() throws IOException {
        List<Path> pages = new ArrayList<>(List.of(ROOT.resolve("README.md")));
        try (Stream<Path> files = Files.walk(ROOT.resolve("docs"))) {
            files.filter(file -> file.toString().endsWith(".md")).forEach(pages::add);
        }
        for (Path page : pages) {
            Pattern.compile("]\\(([^):#]+)(#[^)]*)?\\)")
                    .matcher(Files.readString(page))
                    .results()
                    .forEach(link -> assertThat(page.resolveSibling(link.group(1)))
                            .as("a link in %s", page)
                            .exists());
        }
    }
}
