package dev.leasehold.it.security;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.leasehold.agent.Agent;
import dev.leasehold.it.support.Cli;
import dev.leasehold.it.support.Http;
import dev.leasehold.zookeeper.EmbeddedZooKeeper;
import dev.leasehold.zookeeper.ZooKeeperOptions;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The steps of docs/security.md for a read-only identity. */
class ReaderTest {
    private final EmbeddedZooKeeper zooKeeper = EmbeddedZooKeeper.start();

    @TempDir
    Path folder;

    @BeforeEach
    void createAGroupThatTheViewerMayRead() throws IOException {
        Files.writeString(folder.resolve("app"), "app-s3cret");
        Files.writeString(folder.resolve("viewer"), "viewer-s3cret\n");
        String viewer = Cli.run("identity", "--user", "viewer", "--password-file", passwordOf("viewer"))
                .succeeded()
                .out()
                .strip();
        as("app", "group", "create", "orders", "--partitions", "2", "--reader", viewer)
                .succeeded();
    }

    @AfterEach
    void stop() {
        zooKeeper.close();
    }

    @Test
    void commandLineDescribesAndChangesNothing() throws IOException {
        Files.writeString(folder.resolve("viewer"), "\uFEFFviewer-s3cret\r\n");

        assertThat(as("viewer", "group", "describe", "orders", "--json").json().get("partitions"))
                .hasSize(2);
        assertThat(as("viewer", "group", "delete", "orders").err())
                .hasLineCount(1)
                .contains("denied access", "digest user \"viewer\"");
        assertThat(Cli.run("group", "list", "--connect", zooKeeper.address()).err())
                .contains("a client without credentials");
    }

    @Test
    void serviceShowsGroupsAsTheyChangeAndChangesNothing() throws IOException {
        Path config = Files.writeString(
                folder.resolve("service.yml"), """
                connect: %s
                port: 0
                security:
                  user: viewer
                  passwordFile: %s
                """.formatted(zooKeeper.address(), passwordOf("viewer")));
        ZooKeeperOptions app = ZooKeeperOptions.at(zooKeeper.address())
                .withDigest("app", "app-s3cret")
                .withReaders(ZooKeeperOptions.digestIdentity("viewer", "viewer-s3cret"));
        try (Cli service = Cli.start("server", config.toString());
                Agent agent = Agent.builder()
                        .connect(app)
                        .group("orders")
                        .listener(lease -> {})
                        .build()) {
            Http http = new Http(URI.create(service.awaitOutput("serving at (\\S+)")));
            agent.start();

            await().atMost(Duration.ofMinutes(1))
                    .untilAsserted(() -> assertThat(
                                    http.get("/api/v1/groups/orders").json().findValuesAsText("owner"))
                            .containsExactly(agent.id(), agent.id()));
            assertThat(http.post("/api/v1/groups/orders/pause", "{'partition': 1}")
                            .body())
                    .contains("denied access")
                    .doesNotContain("s3cret");
            assertThat(service.terminate().toString()).doesNotContain("s3cret");
        }
    }

    @Test
    void passwordInTheServicesFileIsRefusedWithoutBeingShown() throws IOException {
        Path config = Files.writeString(folder.resolve("service.yml"), "security:\n  password: s3cret\n");

        assertThat(Cli.run("server", config.toString()).err())
                .contains("security.password")
                .doesNotContain("s3cret");
    }

    @Test
    void passwordWithoutAUserIsRefused() {
        assertThat(Cli.run("group", "list", "--connect", zooKeeper.address(), "--password-file", passwordOf("app"))
                        .err())
                .contains("needs a user");
    }

    @Test
    void theManualsJavaExampleCompiles() throws IOException {
        String page = Files.readString(Path.of("../docs/security.md"));
        int start = page.indexOf("```java") + "```java".length();
        Path source = Files.writeString(
                folder.resolve("Example.java"), """
                import dev.leasehold.admin.*;
                import dev.leasehold.agent.*;
                import dev.leasehold.zookeeper.*;
                import java.nio.file.*;
                class Example {{ %s }}
                """.formatted(page.substring(start, page.indexOf("```", start))));
        String classPath = System.getProperty("java.class.path");

        assertThat(ToolProvider.getSystemJavaCompiler()
                        .run(null, null, null, "-proc:none", "-cp", classPath, source.toString()))
                .isZero();
    }

    private Cli.Result as(String user, String... command) {
        List<String> arguments = new ArrayList<>(List.of(command));
        arguments.addAll(
                List.of("--connect", zooKeeper.address(), "--user", user, "--password-file", passwordOf(user)));
        return Cli.run(arguments.toArray(String[]::new));
    }

    private String passwordOf(String user) {
        return folder.resolve(user).toString();
    }
}
