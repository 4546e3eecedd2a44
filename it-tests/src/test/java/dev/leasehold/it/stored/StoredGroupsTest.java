package dev.leasehold.it.stored;

import static dev.leasehold.it.stored.GroupStory.PATIENCE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;
import static org.awaitility.Awaitility.await;

import dev.leasehold.admin.Admin;
import dev.leasehold.admin.AgentDescription;
import dev.leasehold.admin.GroupDescription;
import dev.leasehold.admin.GroupSettings;
import dev.leasehold.admin.HistoryItem;
import dev.leasehold.admin.HistoryQuery;
import dev.leasehold.admin.Operation;
import dev.leasehold.admin.PartitionMove;
import dev.leasehold.agent.Agent;
import dev.leasehold.agent.Lease;
import dev.leasehold.core.model.WorkStatus;
import dev.leasehold.it.support.Cli;
import dev.leasehold.it.support.Http;
import dev.leasehold.service.Service;
import dev.leasehold.zookeeper.EmbeddedZooKeeper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

/** Opens the groups and the export file that each release wrote. {@link GroupStory} tells what is in them. */
@ParameterizedClass
@MethodSource("releases")
class StoredGroupsTest {
    static final Path FIXTURES = Path.of("src/test/resources/stored");

    @Parameter
    Path release;

    @AutoClose
    private final EmbeddedZooKeeper zooKeeper = EmbeddedZooKeeper.start();

    @AutoClose
    private final Admin admin = Admin.connect(zooKeeper.address());

    static List<Path> releases() throws IOException {
        try (Stream<Path> files = Files.list(FIXTURES)) {
            return files.filter(Files::isDirectory).sorted().toList();
        }
    }

    @BeforeEach
    void loadZooKeeper() throws Exception {
        ZooKeeperDump.load(release.resolve("zookeeper.txt"), zooKeeper.address());
    }

    @Test
    void aGroupShowsItsSettingsAgentsAndPartitions() {
        GroupDescription tenants = admin.describe("tenants");

        assertTenants(tenants, false);
        assertThat(tenants.agents())
                .extracting("id", "state", "owned", "planned", "address", "weight", "maxPartitions", "tier", "revision")
                .containsExactly(
                        tuple("keeper", AgentDescription.State.ACTIVE, 3, 2, "10.0.0.7:8080", 2, 10, 1, "v7"),
                        tuple("asker", AgentDescription.State.ACTIVE, 0, 1, null, 1, 100_000, 1, null));
        assertThat(tenants.partitions())
                .extracting("owner", "target", "fencingToken")
                .containsExactly(
                        tuple("keeper", "keeper", 1L),
                        tuple("keeper", "keeper", 1L),
                        tuple(null, null, 1L),
                        tuple("keeper", "asker", 1L));
        assertThat(tenants.partitions().get(0))
                .extracting("lagEvents", "lagSeconds", "stalled", "error")
                .containsExactly(42L, 1.5, true, "the database is away");
    }

    @Test
    void theHistoryKeepsItsReasonsAndMoves() {
        HistoryQuery query = HistoryQuery.latest(100).ofPartition("wanted");

        List<HistoryItem> history = admin.group("tenants").history(query);

        assertThat(history.get(0))
                .extracting("actor", "reason", "moved", "moves")
                .containsExactly(
                        "operator",
                        "pin partition \"wanted\" to asker",
                        1,
                        List.of(new PartitionMove(4, "wanted", "keeper", "asker", "it was pinned")));
        for (String group : admin.groupNames()) {
            assertThat(admin.group(group).history(HistoryQuery.latest(100)))
                    .hasSize((int) admin.describe(group).epoch());
        }
    }

    @Test
    void anAgentTakesOverFromACrashedOneWithItsCheckpointsAndHigherTokens() {
        assertThat(leases("shards", 4))
                .extracting(Lease::name, Lease::fencingToken, this::checkpoint)
                .containsExactly(
                        tuple("0", 4L, "at 0"), tuple("1", 4L, "at 1"), tuple("2", 4L, "at 2"), tuple("3", 4L, "at 3"));

        admin.group("shards").apply(Operation.resize(5), "test");

        assertThat(admin.describe("shards").partitions().get(4).checkpoint()).isEqualTo("at 4");
    }

    @Test
    void whatWasCutShortIsFinishedAndTokensOutliveDeletion() {
        assertThat(admin.groupNames()).contains("half-created").doesNotContain("deleted", "half-deleted");
        assertThat(leases("half-created", 3)).extracting(Lease::fencingToken).containsOnly(1L);

        for (String group : List.of("deleted", "half-deleted")) {
            admin.createGroup(group, 2);
            assertThat(leases(group, 2))
                    .extracting(Lease::fencingToken, this::checkpoint)
                    .containsOnly(tuple(2L, null));
        }
        assertThatThrownBy(() -> admin.describe("half-imported")).hasMessageContaining("is being imported");
    }

    @Test
    void aSealedGroupStaysSealed() {
        assertTenants(admin.describe("moved"), true);
        assertThat(admin.group("moved").export().sealed()).isTrue();
        assertThatThrownBy(() -> leases("moved", 1)).hasMessageContaining("sealed");
    }

    @Test
    void theExportFileIsImportedWithHigherTokens() {
        String file = release.resolve("export.json").toString();

        Cli.run("group", "import", "half-imported", file, "--connect", zooKeeper.address())
                .succeeded();

        assertTenants(admin.describe("half-imported"), false);
        admin.group("half-imported").apply(Operation.add(List.of("closed")), "test");
        assertThat(leases("half-imported", 3))
                .allMatch(lease -> lease.fencingToken() > 1L << 32)
                .extracting(this::checkpoint)
                .containsExactly("at closed", "at Zürich 株式会社", "at wanted");
    }

    @Test
    void theScalingDecisionStands() throws IOException {
        // With no lag it would ask for one agent, were it not cooling down from the stored three.
        try (Service service = GroupStory.service(zooKeeper.address(), Duration.ofDays(36_500));
                Agent idle = Agent.builder()
                        .connect(zooKeeper.address())
                        .group("shards")
                        .leaseDuration(Duration.ofSeconds(2))
                        .listener(lease -> lease.report(new WorkStatus(0, 0, false, null)))
                        .build()) {
            idle.start();
            Http http = new Http(service.uri());

            await().atMost(PATIENCE)
                    .untilAsserted(() -> assertThat(
                                    http.get("/api/v1/groups/shards/scaling").body())
                            .contains("\"totalLag\":0,", "\"desiredAgents\":3,"));
        }
    }

    private static void assertTenants(GroupDescription group, boolean sealed) {
        assertThat(group.settings())
                .usingRecursiveComparison()
                .isEqualTo(new GroupSettings(true, null, null, true, sealed, 30_000, 5_000, List.of("spare")));
        assertThat(group.partitions())
                .extracting("partition", "name", "checkpoint", "paused", "pinnedTo", "pinStrict")
                .containsExactly(
                        tuple(0, "acme", "at acme", false, "keeper", true),
                        tuple(2, "Zürich 株式会社", "at Zürich 株式会社", false, null, false),
                        tuple(3, "idle", "at idle", true, null, false),
                        tuple(4, "wanted", "at wanted", false, "asker", false));
    }

    /** The first so many leases that a new agent gets, by partition. */
    private List<Lease> leases(String group, int count) {
        Map<Integer, Lease> leases = new ConcurrentSkipListMap<>();
        try (Agent agent = Agent.builder()
                .connect(zooKeeper.address())
                .group(group)
                .listener(lease -> leases.putIfAbsent(lease.partition(), lease))
                .build()) {
            agent.start();
            await().atMost(PATIENCE).until(() -> leases.size() >= count);
        }
        return List.copyOf(leases.values());
    }

    private String checkpoint(Lease lease) {
        return lease.lastCheckpoint().orElse(null);
    }
}
