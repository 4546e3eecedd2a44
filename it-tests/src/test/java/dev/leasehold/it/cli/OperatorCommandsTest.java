package dev.leasehold.it.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.leasehold.agent.Agent;
import dev.leasehold.it.support.Cli;
import dev.leasehold.zookeeper.EmbeddedZooKeeper;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OperatorCommandsTest {
    @AutoClose
    private static final EmbeddedZooKeeper ZOOKEEPER = EmbeddedZooKeeper.start();

    @TempDir
    Path folder;

    @Test
    void eachCommandPreviewsAppliesAndShowsInTheHistory() {
        run("group create tenants --named --restart-grace 150s").succeeded();
        try (Agent a = join("tenants", "a");
                Agent b = join("tenants", "b")) {
            for (String command : List.of(
                    "partition add tenants acme 東京 7 x",
                    "partition release tenants 7",
                    "agent drain tenants a",
                    "agent undrain tenants a",
                    "partition pin tenants 東京 a --strict",
                    "partition unpin tenants 東京",
                    "partition pause tenants acme",
                    "partition resume tenants acme",
                    "group freeze tenants",
                    "group unfreeze tenants",
                    "group set tenants --settle-delay 1m",
                    "partition remove tenants x 7")) {
                JsonNode preview = run(command + " --dry-run --json").json();
                JsonNode applied = run(command + " --wait --actor ops --json").json();
                JsonNode latest =
                        run("group history tenants --limit 1 --json").json().get(0);

                assertThat(applied.get("changed").asBoolean()).as(command).isTrue();
                assertThat(List.of(preview.get("moves"), latest.get("moves"))).containsOnly(applied.get("moves"));
                assertThat(latest.get("actor").asText()).isEqualTo("ops");
                assertThat(run("group describe tenants --json").json().get("partitions"))
                        .allMatch(partition -> partition.get("owner").equals(partition.get("target")));
            }
            await().until(() -> a.status().partitions().size() == 1
                    && b.status().partitions().size() == 1);
            assertThat(run("group describe tenants").out()).contains("Restart grace: 150s", "Settle delay: 1m", "東京");
            assertThat(run("group history tenants --partition acme --agent a").out())
                    .contains("add 4 partitions", "acme: nobody -> a");
        }
    }

    @Test
    void waitingFailsWhenTheAgentsDoNotFollowInTime() {
        run("group create slow --partitions 1").succeeded();
        CountDownLatch letGo = new CountDownLatch(1);
        try (Agent agent = Agent.builder()
                .connect(ZOOKEEPER.address())
                .group("slow")
                .interruptAfter(Duration.ofHours(1))
                .worker(lease -> letGo.await())
                .build()) {
            agent.start();
            await().until(() -> agent.status().partitions().size() == 1);

            Cli.Result result = run("partition pause slow 0 --wait --timeout 50ms");
            letGo.countDown();

            assertThat(result.exitCode()).isEqualTo(1);
            assertThat(result.err()).contains("the change stands", "1 partition has yet to follow");
        }
    }

    @Test
    void wrongUsageExitsWithTwoAndARefusalWithOne() {
        run("group create plain --partitions 2").succeeded();

        assertThat(List.of(
                        "group create x",
                        "group create x --named --partitions 2",
                        "group set plain",
                        "partition add plain",
                        "partition pin plain 0"))
                .allMatch(command -> run(command).exitCode() == 2);
        assertThat(List.of(
                        "agent drain plain nobody",
                        "partition pause plain 2",
                        "group resize plain --partitions 0",
                        "group history plain --limit 0",
                        "group freeze absent"))
                .allMatch(command -> run(command).exitCode() == 1);
        assertThat(run("partition add plain caf\ufffd").err()).contains("LC_ALL");
        assertThat(run("group history plain --json").json()).isEmpty();
    }

    @Test
    void anExportIsImportedAsEditorsSaveItAndADamagedOneChangesNothing() throws IOException {
        run("group create source --partitions 2").succeeded();
        String export = run("group export source").succeeded().out();

        Map.of(
                        "",
                        "not an export",
                        export.substring(0, export.length() / 2),
                        "not a whole export",
                        export.replace("\"format\":1", "\"format\":2,\"more\":1"),
                        "upgrade Leasehold",
                        export.replace("\"partition\":1", "\"partition\":5"),
                        "partition 5 where 1 belongs",
                        export.replace("\"fencingToken\":0", "\"fencingToken\":-1"),
                        "out of range",
                        export.replace("\"drained\":[]", "\"drained\":null"),
                        "has a null",
                        export.replace("\"fencingToken\":0", "\"fencingToken\":1.7989e15"),
                        "\"partitions.fencingToken\" is missing or has a value of the wrong kind",
                        export.replace("\"checkpoint\":null", "\"checkpoint\":\"7\",\"checkpoint\":null"),
                        "Duplicate field 'checkpoint'",
                        export.replace("\"removed\":false", "\"removed\":true"),
                        "has no partitions",
                        export.replace("\"named\":false,", ""),
                        "named")
                .forEach((text, message) -> assertThat(importing(text).err()).contains(message));
        assertThat(run("group list").out()).doesNotContain("copy");

        assertThat(importing("\ufeff" + export.replace(",", ",\r\n"))
                        .succeeded()
                        .out())
                .contains("with 2 partitions", "was not sealed");
    }

    @Test
    void anExportIsPipedIntoAnImport() throws IOException {
        run("group create piped --partitions 3").succeeded();
        String export = run("group export piped --output -").succeeded().out();

        try (Cli cli = Cli.start("group", "import", "received", "-", "--connect", ZOOKEEPER.address())) {
            try (Writer input = cli.process().outputWriter(UTF_8)) {
                input.write(export);
            }
            assertThat(cli.awaitExit().succeeded().out()).contains("with 3 partitions");
        }
    }

    @Test
    void nothingIsSealedForAFileThatCannotBeWritten() {
        run("group create kept --partitions 1").succeeded();

        assertThat(run("group export kept --seal --output " + folder.resolve("absent/kept.json"))
                        .err())
                .contains("there is no folder");

        run("group freeze kept").succeeded();
    }

    private Cli.Result importing(String text) {
        try {
            return run("group import copy " + Files.writeString(folder.resolve("export.json"), text));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Agent join(String group, String id) {
        Agent agent = Agent.builder()
                .connect(ZOOKEEPER.address())
                .group(group)
                .id(id)
                .listener(lease -> {})
                .build();
        agent.start();
        return agent;
    }

    private static Cli.Result run(String command) {
        return Cli.run((command + " --connect " + ZOOKEEPER.address()).split(" "));
    }
}
