package dev.leasehold.examples;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.leasehold.admin.Admin;
import dev.leasehold.admin.GroupState;
import dev.leasehold.agent.Agent;
import dev.leasehold.agent.AgentStatus;
import dev.leasehold.it.support.Cli;
import dev.leasehold.it.support.Http;
import dev.leasehold.it.support.Manual;
import dev.leasehold.it.support.Programs;
import dev.leasehold.zookeeper.EmbeddedZooKeeper;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.awaitility.core.ThrowingRunnable;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.boot.health.contributor.Status;
import org.springframework.boot.logging.LoggingSystem;
import org.springframework.context.ConfigurableApplicationContext;

/** Starts and stops the applications of docs/frameworks.md, and checks that the page shows their very code. */
class FrameworksTest {
    @AutoClose
    private final EmbeddedZooKeeper zooKeeper = EmbeddedZooKeeper.start();

    @AutoClose
    private final Admin admin = Admin.connect(zooKeeper.address());

    @Test
    void thePageShowsTheCodeThatIsRunHere() throws IOException {
        Path examples = Path.of("src/test/java/dev/leasehold/examples");
        String code = Files.readString(examples.resolve("DropwizardFeeds.java"))
                + Files.readString(examples.resolve("SpringFeeds.java"));
        assertThat(Manual.blocks("frameworks.md", "java"))
                .hasSize(2)
                .allSatisfy(block -> assertThat(code).containsIgnoringWhitespaces(block));
    }

    @Test
    void dropwizardStartsItsAgentAndHandsOverOnSigterm(@TempDir Path folder) throws IOException {
        int port = Programs.freePort();
        Path config = Files.writeString(folder.resolve("feeds.yml"), """
                zooKeeper: %s
                server:
                  type: simple
                  connector: {type: http, bindHost: 127.0.0.1, port: %d}
                """.formatted(zooKeeper.address(), port));
        Http http = new Http(URI.create("http://127.0.0.1:" + port));

        try (Cli application = Cli.launch(new ProcessBuilder(
                Programs.java(Programs.smallJvm(128), DropwizardFeeds.class, "server", config.toString())))) {
            application.awaitOutput("(Started \\S*Server@)");
            eventually(() -> assertThat(http.get("/admin/healthcheck")
                            .json()
                            .at("/leasehold/healthy")
                            .asBoolean())
                    .isTrue());
            awaitWork();

            application.terminate();
        }
        assertHandedOver();
    }

    @Test
    void springBootStartsItsAgentAndHandsOverBeforeItDestroysBeans() {
        // Or Spring would reconfigure the logging of every test in this JVM.
        System.setProperty(LoggingSystem.SYSTEM_PROPERTY, LoggingSystem.NONE);
        try (ConfigurableApplicationContext context =
                SpringApplication.run(SpringFeeds.class, "--feeds.zookeeper=" + zooKeeper.address())) {
            HealthIndicator health = context.getBean("leasehold", HealthIndicator.class);
            awaitWork();
            assertThat(health.health().getStatus()).isEqualTo(Status.UP);
            context.pause();
            context.restart();
            assertThat(context.getBean(Agent.class).status().state()).isEqualTo(AgentStatus.State.ACTIVE);

            context.stop(); // The first step of closing.

            assertHandedOver();
            assertThat(health.health().getStatus()).isEqualTo(Status.DOWN);
        }
    }

    private void awaitWork() {
        eventually(() -> assertThat(admin.describe("feeds").partitions())
                .hasSize(8)
                .allMatch(partition -> partition.owner() != null && partition.checkpoint() != null));
    }

    private void assertHandedOver() {
        assertThat(admin.describe("feeds").state()).isEqualTo(GroupState.EMPTY);
    }

    private static void eventually(ThrowingRunnable assertion) {
        await().atMost(Duration.ofMinutes(1)).ignoreExceptions().untilAsserted(assertion);
    }
}
