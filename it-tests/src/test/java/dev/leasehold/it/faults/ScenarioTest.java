package dev.leasehold.it.faults;

import static dev.leasehold.it.faults.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Stopwatch;
import dev.leasehold.admin.Admin;
import dev.leasehold.admin.GroupState;
import dev.leasehold.it.faults.Fleet.Member;
import dev.leasehold.it.support.Programs;
import dev.leasehold.it.support.Relay;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.zookeeper.ZooKeeper;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** One thing goes wrong between agents and a healthy ensemble. In each test the checker has the last word. */
class ScenarioTest {
    private static final Duration SHORT = Duration.ofSeconds(1);
    /** For tests in which no lease may lapse, even on a loaded machine. */
    private static final Duration ROOMY = Duration.ofSeconds(4);

    @TempDir
    Path folder;

    /** L5. */
    @Test
    void silentlyCutAgentLosesItsLeasesBeforeAnotherClaimsThem() throws IOException {
        try (Fleet fleet = new Fleet(folder, 4, SHORT)) {
            Member a = fleet.add("a");
            Member b = fleet.add("b");
            fleet.awaitSharedBy(List.of(a, b));

            a.links().cut();

            fleet.awaitSharedBy(List.of(b));
            assertThat(a.partitions()).isEmpty();
            assertThat(a.agent().status().isHealthy()).isFalse();
        }
    }

    /** L6. */
    @Test
    void agentsOfABlackHoledServerSwitchAndLoseNothing() throws IOException {
        try (Fleet fleet = new Fleet(folder, 6, ROOMY)) {
            List<Member> agents = List.of(fleet.add("a"), fleet.add("b"), fleet.add("c"));
            fleet.awaitSharedBy(agents);
            Links first = agents.get(0).links();
            int server = first.relays().indexOf(first.awaitOneInUse());

            fleet.assertNothingMoves(() ->
                    agents.forEach(agent -> agent.links().relays().get(server).cut()));

            assertThat(first.relays()).filteredOn(Relay::isInUse).hasSize(2);
        }
    }

    /** L7. */
    @Test
    void wallClockThatIsTenMinutesOffAndJumpsMovesNothing() throws IOException {
        Path offset = Files.writeString(folder.resolve("offset"), "+600");
        List<String> skewed = List.of(
                Programs.require("faketime").toString(),
                "-m",
                "--exclude-monotonic",
                "-f",
                "+0",
                "env",
                "-u",
                "FAKETIME",
                "FAKETIME_TIMESTAMP_FILE=" + offset,
                "FAKETIME_CACHE_DURATION=1",
                "FAKETIME_FORCE_MONOTONIC_FIX=0");
        try (Fleet fleet = new Fleet(folder, 4, ROOMY);
                Admin admin = Admin.connect(fleet.ensemble.connectString());
                AgentProcess b = AgentProcess.start(fleet.group, "b", "b", fleet.ensemble.connectString(), skewed)) {
            Member a = fleet.add("a");
            awaitSkew(b, 10);
            eventually("b to get its share").until(() -> a.partitions().size() == 2);
            fleet.awaitWorkSince(System.nanoTime());

            fleet.assertNothingMoves(() -> {
                jump(b, offset, -10);
                jump(b, offset, 10);
            });

            assertThat(admin.describe(fleet.group.name()).state()).isEqualTo(GroupState.STABLE);
        }
    }

    /** L16. */
    @Test
    void agentRejoinsAfterItsNodeIsDeletedByHand() throws Exception {
        try (Fleet fleet = new Fleet(folder, 4, SHORT);
                ZooKeeper operator = new ZooKeeper(fleet.ensemble.connectString(), 30_000, event -> {})) {
            List<Member> agents = List.of(fleet.add("a"), fleet.add("b"));
            fleet.awaitSharedBy(agents);
            String members = "/leasehold/groups/" + fleet.group.name() + "/1/members";
            String victim = operator.getChildren(members, false).get(0);

            operator.delete(members + "/" + victim, -1);

            eventually("a new node")
                    .untilAsserted(() -> assertThat(operator.getChildren(members, false))
                            .hasSize(2)
                            .doesNotContain(victim));
            fleet.awaitSharedBy(agents);
        }
    }

    /** L17. To the store, an agent that is cut off for good is dead. */
    @Test
    void newcomerTakesEverythingAfterAllAgentsDie() throws IOException {
        try (Fleet fleet = new Fleet(folder, 20, ROOMY)) {
            List<Member> dying = add(fleet, 10);
            fleet.awaitSharedBy(dying);

            dying.forEach(agent -> agent.links().cut());

            assertTakeOverInTime(fleet, List.of(fleet.add("newcomer")));
        }
    }

    /** L17. The dead are neighbours in the ring, which is the slowest case. */
    @Test
    void survivorsTakeEverythingAfterHalfOfTheAgentsDie() throws IOException {
        int count = Integer.getInteger("faults.agents", 20);
        try (Fleet fleet = new Fleet(folder, count, ROOMY)) {
            List<Member> agents = add(fleet, count);
            fleet.awaitSharedBy(agents);

            agents.subList(0, count / 2).forEach(agent -> agent.links().cut());

            assertTakeOverInTime(fleet, agents.subList(count / 2, count));
        }
    }

    /** The simulator holds this to 2 L. The slack here still fails evictions that run one after another, in 5 L. */
    private static void assertTakeOverInTime(Fleet fleet, List<Member> heirs) {
        Stopwatch watch = Stopwatch.createStarted();
        eventually("the heirs to own everything")
                .until(() -> heirs.stream()
                                .mapToInt(heir -> heir.partitions().size())
                                .sum()
                        == fleet.group.partitions());
        System.out.println(heirs.size() + " heirs took over in " + watch + " with a lease of " + ROOMY);
        assertThat(watch.elapsed()).isLessThan(ROOMY.multipliedBy(3));
    }

    private static List<Member> add(Fleet fleet, int count) {
        return IntStream.range(0, count).mapToObj(n -> fleet.add("agent-" + n)).toList();
    }

    private static void jump(AgentProcess agent, Path offset, long minutes) {
        try {
            Path next = Files.writeString(offset.resolveSibling("next"), "%+d".formatted(60 * minutes));
            Files.move(next, offset, StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        awaitSkew(agent, minutes);
    }

    private static void awaitSkew(AgentProcess agent, long minutes) {
        eventually("a wall clock that is off by " + minutes + " minutes").until(() -> {
            agent.process().getOutputStream().write('?');
            agent.process().getOutputStream().flush();
            return Files.readAllLines(agent.log()).stream()
                    .filter(line -> line.matches("wall clock \\d{13}"))
                    .map(line -> Long.parseLong(line.replace("wall clock ", "")) - System.currentTimeMillis())
                    .reduce((earlier, later) -> later)
                    .filter(skew -> Math.round(skew / 60_000.0) == minutes)
                    .isPresent();
        });
    }
}
