package dev.leasehold.it.manual;

import static org.assertj.core.api.Assertions.assertThat;

import dev.leasehold.it.support.Http;
import dev.leasehold.it.support.Manual;
import dev.leasehold.it.support.RedisServer;
import dev.leasehold.it.support.Terminal;
import dev.leasehold.service.Service;
import dev.leasehold.service.ServiceConfig;
import dev.leasehold.zookeeper.EmbeddedZooKeeper;
import dev.leasehold.zookeeper.ZooKeeperOptions;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs what the manual's pages tell their readers to. The runbooks have a test of their own. */
class ExamplesTest {
    @AutoClose
    private final EmbeddedZooKeeper zooKeeper = EmbeddedZooKeeper.start();

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(strings = {"getting-started.md", "cli.md", "rest.md", "service.md"})
    void theCommandsPrintWhatThePageShows(String name) throws Exception {
        String page = Manual.page(name);
        try (Terminal terminal = new Terminal(
                folder, zooKeeper.address(), source -> RedisServer.shared().uri() + "/7", scene -> {})) {
            assertThat(terminal.play(page, ""))
                    .isEqualTo(
                            page.lines().filter(line -> line.startsWith("$ ")).count())
                    .isPositive();
        }
    }

    @Test
    void theServiceRunsWithTheConfigurationOfTheReference() throws Exception {
        String yaml = Manual.blocks("configuration.md", "yaml").get(0).replaceAll("\\$\\{(\\w+)}", "the-value-of-$1");
        ServiceConfig config = ServiceConfig.read(Files.writeString(folder.resolve("service.yml"), yaml));
        assertThat(config.tls.password()).isEqualTo("the-value-of-KEY_STORE_PASSWORD");
        // A test stays on loopback, and has no such key store.
        config.bind = "127.0.0.1";
        config.port = 0;
        config.tls = null;

        try (Service service = Service.start(config, ZooKeeperOptions.at(zooKeeper.address()))) {
            Http http = new Http(service.uri());
            http.get("/api/v1/session").problem(401);
            assertThat(http.with("Authorization", "Bearer the-value-of-ALICE_TOKEN")
                            .get("/api/v1/session")
                            .body())
                    .containsIgnoringCase("alice")
                    .containsIgnoringCase("admin");
        }
    }

    @Test
    void everyRouteIsInTheRestReference() throws Exception {
        ServiceConfig config = new ServiceConfig();
        config.port = 0;
        String reference = Manual.page("rest.md") + Manual.page("service.md");

        try (Service service = Service.start(config, ZooKeeperOptions.at(zooKeeper.address()))) {
            Iterable<String> routes =
                    new Http(service.uri()).get("/openapi.json").json().get("paths")::fieldNames;
            assertThat(routes).hasSizeGreaterThan(20).allSatisfy(route -> {
                String path = route.replace("/api/v1", "");
                // An order is listed by its last word alone.
                assertThat(reference).containsAnyOf(path + "`", "`" + path.replace("/groups/{group}/", "") + "`");
            });
        }
    }
}
