package dev.leasehold.it.scaling;

import static com.google.common.base.Preconditions.checkArgument;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import com.google.common.collect.Iterables;
import com.google.common.io.Closer;
import dev.leasehold.events.EventProcessor;
import dev.leasehold.it.support.Cli;
import dev.leasehold.it.support.Http;
import dev.leasehold.it.support.RedisServer;
import dev.leasehold.it.support.Terminal;
import dev.leasehold.service.Service;
import dev.leasehold.service.ServiceConfig;
import dev.leasehold.source.Source;
import dev.leasehold.source.Sources;
import dev.leasehold.zookeeper.EmbeddedZooKeeper;
import dev.leasehold.zookeeper.ZooKeeperOptions;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs what the runbooks, and the pages on placement and scaling, tell their readers to. */
class RunbookTest {
    private static final Path DOCS = Path.of("..", "docs");
    private static final Path RUNBOOKS = DOCS.resolve("runbooks");

    @AutoClose
    private final Closer started = Closer.create();

    private final EmbeddedZooKeeper zooKeeper = startZooKeeper();
    private final Map<String, String> variables = new HashMap<>();

    @TempDir
    Path folder;

    static List<String> runbooks() throws IOException {
        try (Stream<Path> files = Files.list(RUNBOOKS)) {
            return files.map(file -> file.getFileName().toString())
                    .filter(name -> name.endsWith(".md")
                            && !List.of("README.md", "kubernetes.md").contains(name))
                    .sorted()
                    .toList();
        }
    }

    @ParameterizedTest
    @MethodSource("runbooks")
    void theCommandsPrintWhatThePageShows(String name) throws Exception {
        String index = Files.readString(RUNBOOKS.resolve("README.md"));
        String page = Files.readString(RUNBOOKS.resolve(name));
        assertThat(index).contains("(" + name + ")");
        assertThat(page).contains("**Symptoms.**", "# The way back");
        // Servers first, so that they outlive the jobs that use them.
        Pattern.compile("\\$[A-Z]+")
                .matcher(page)
                .results()
                .forEach(variable -> variables.computeIfAbsent(variable.group(), this::startServer));

        try (Terminal terminal = new Terminal(folder, zooKeeper.address(), variables::get, this::stage)) {
            terminal.play(index, "");
            if (variables.containsKey("$SOURCE")) {
                terminal.play(index, "stream");
            }
            assertThat(terminal.play(page, ""))
                    .isEqualTo(
                            page.lines().filter(line -> line.startsWith("$ ")).count())
                    .isPositive();
        }
    }

    @Test
    void theManifestsParseAndTheServiceAnswersTheirScalerWithTheirConfiguration() throws Exception {
        List<JsonNode> manifests = new YAMLMapper()
                .readerFor(JsonNode.class)
                .<JsonNode>readValues(RUNBOOKS.resolve("kubernetes.yaml").toFile())
                .readAll();
        JsonNode trigger = Iterables.getLast(manifests).at("/spec/triggers/0/metadata");
        String redis = startServer("$SOURCE");
        String yaml = manifests
                .get(0)
                .at("/data/service.yml")
                .asText()
                .replace("${READ_TOKEN}", "a-secret-for-reading")
                .replace("${SOURCE}", redis);
        ServiceConfig config = ServiceConfig.read(Files.writeString(folder.resolve("service.yml"), yaml));
        config.bind = "127.0.0.1";
        config.port = 0;
        Cli.run("stream", "create", "--source", redis, "--stream", "payments", "--partitions", "2")
                .succeeded();
        variables.put("$SOURCE", redis);
        stage("two agents reject a payment");

        try (Service service = Service.start(config, ZooKeeperOptions.at(zooKeeper.address()))) {
            Http http = new Http(service.uri());
            await().atMost(Duration.ofMinutes(1)).untilAsserted(() -> {
                JsonNode answer = http.with("Authorization", "Bearer a-secret-for-reading")
                        .get(URI.create(trigger.get("url").asText()).getPath())
                        .json();
                assertThat(answer.get(trigger.get("valueLocation").asText()).isInt())
                        .isTrue();
            });
            assertThat(manifests.get(1).findValues("httpGet"))
                    .hasSize(2)
                    .allMatch(probe -> http.get(probe.get("path").asText()).status() == 200);
        }
    }

    @Test
    void theReferencePagesExamplesAreValid() throws Exception {
        ServiceConfig config =
                ServiceConfig.read(Files.writeString(folder.resolve("service.yml"), blocks("scaling.md", "yaml")));
        assertThat(config.scaling.get("billing").schedules).hasSize(2);

        Path source = Files.writeString(
                folder.resolve("Examples.java"),
                "import dev.leasehold.admin.*; import dev.leasehold.lookup.*; import java.time.*; import java.util.*;"
                        + " class Examples { void run(Admin admin, String address) throws Exception {"
                        + blocks("placement.md", "java") + "} }");
        assertThat(ToolProvider.getSystemJavaCompiler()
                        .run(
                                null,
                                null,
                                null,
                                "-proc:none",
                                "-cp",
                                System.getProperty("java.class.path"),
                                source.toString()))
                .isZero();
    }

    private static String blocks(String page, String language) throws IOException {
        String text = Pattern.compile("(?s)```" + language + "\\n(.*?)```")
                .matcher(Files.readString(DOCS.resolve(page)))
                .results()
                .map(block -> block.group(1))
                .collect(Collectors.joining());
        assertThat(text).isNotBlank();
        return text;
    }

    private void stage(String scene) {
        switch (scene) {
            case "ZooKeeper stops" -> zooKeeper.suspend();
            case "ZooKeeper returns" -> zooKeeper.resume();
            case "two agents reject a payment" -> {
                List.of("billing-1", "billing-2").forEach(this::startBilling);
                await().atMost(Duration.ofMinutes(1)).untilAsserted(() -> {
                    JsonNode billing = Cli.run(
                                    "group", "describe", "billing", "--json", "--connect", zooKeeper.address())
                            .json();
                    assertThat(billing.findValuesAsText("owner")).containsExactlyInAnyOrder("billing-1", "billing-2");
                });
            }
            default -> throw new AssertionError("no such scene: " + scene);
        }
    }

    private void startBilling(String id) {
        Source source = Sources.open(variables.get("$SOURCE"), "payments");
        started.register(source::close);
        EventProcessor processor = EventProcessor.builder()
                .connect(zooKeeper.address())
                .group("billing")
                .agent(agent -> agent.id(id))
                .source(source)
                .statusInterval(Duration.ofMillis(100))
                .checkpointEvery(1)
                .onEvent((event, partition) -> checkArgument(!event.text().contains("-"), "a negative amount"))
                .build();
        started.register(processor::close);
        processor.start();
    }

    private String startServer(String variable) {
        if (!variable.equals("$SOURCE")) {
            return startZooKeeper().address();
        }
        RedisServer redis = new RedisServer();
        started.register(redis::close);
        return redis.uri();
    }

    private EmbeddedZooKeeper startZooKeeper() {
        EmbeddedZooKeeper server = EmbeddedZooKeeper.start();
        started.register(server::close);
        return server;
    }
}
