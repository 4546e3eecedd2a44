package dev.leasehold.core.simulation;

import static dev.leasehold.core.simulation.Timeline.ms;
import static dev.leasehold.core.simulation.Timeline.seconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.leasehold.core.model.Incarnation;
import dev.leasehold.core.protocol.Effect;
import dev.leasehold.core.store.Key;
import dev.leasehold.core.store.Op;
import dev.leasehold.core.store.Request;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** One fault at a time, with its deadline. The judges check every promise throughout, as they do under a seed. */
class FaultScenarioTest {
    private static final long LEASE = seconds(10);

    @Test
    void aSilentlyCutOffAgentsLeasesEndBeforeAnotherClaims() {
        World world = new World(4);
        List<SimulatedAgent> agents = world.startSettled(2, spec -> {});
        SimulatedAgent a = agents.get(0);
        a.troubled = true;

        a.connection.cutOff = true;
        for (long end = world.time.now() + LEASE; !a.partitions().isEmpty(); world.time.runFor(ms(10))) {
            assertThat(world.time.now()).isLessThan(end);
        }
        assertThat(agents.get(1).partitions()).hasSize(2);
        world.time.runFor(LEASE / 20 + ms(50));

        assertThat(agents.get(1).partitions()).hasSize(4);
    }

    @ParameterizedTest
    @CsvSource({"BLACK_HOLED, 500", "BLACK_HOLED, 10000", "ISOLATED, 500", "ISOLATED, 10000"})
    void agentsLeaveASilentServerAndLoseNothing(Server.Health health, long leaseMillis) {
        long lease = ms(leaseMillis);
        for (long offset = 0; offset < lease; offset += lease / 20) {
            World world = new World(6);
            world.startSettled(1, spec -> spec.lease = lease);
            world.startSettled(2, spec -> {
                spec.lease = lease;
                spec.onFollower = true;
            });
            world.time.runFor(offset);
            int leases = world.judge.leases.size();

            world.store.follower.become(health);
            world.time.runFor(3 * lease);

            assertThat(world.running())
                    .allMatch(agent -> agent.connection.server().equals(world.store.leader));
            assertThat(world.running()).map(agent -> agent.partitions().size()).containsExactly(2, 2, 2);
            assertThat(world.judge.leases).hasSize(leases);
        }
    }

    /** The machine is given no wall clock, so the store's is the only one that it could be misled by. */
    @Test
    void clocksThatAreTenMinutesOffOrJumpMoveNothing() {
        World world = new World(4);
        world.startSettled(1, spec -> spec.checkpointInterval = seconds(1));
        world.startSettled(1, spec -> spec.clockOrigin = seconds(600));
        int leases = world.judge.leases.size();

        for (long error : new long[] {600_000, -600_000, 0}) {
            world.store.wallClockErrorMillis = error;
            world.time.runFor(2 * LEASE);
        }

        assertThat(world.judge.leases).hasSize(leases);
        assertThat(world.running()).map(agent -> agent.partitions().size()).containsExactly(2, 2);
    }

    @Test
    void aFormerOwnerThatWakesCannotRewindTheCheckpoint() {
        World world = new World(1);
        SimulatedAgent a = world.startSettled(1, spec -> {}).get(0);
        world.startSettled(1, spec -> {});
        Work old = world.judge.leases.get(0);
        old.checkpoint(100);
        world.time.runFor(ms(10));
        a.freeze(SimulatedAgent.Point.AMID_EFFECTS, 2 * LEASE);
        old.checkpoint(110);
        world.time.runFor(LEASE + seconds(1));

        world.judge.leases.get(1).checkpoint(200);
        world.time.runFor(2 * LEASE);

        assertThat(world.tally.get(Tally.Event.CHECKPOINT_REFUSED)).isOne();
        assertThat(Position.parse(world.judge.record(0).checkpoint()).offset()).isEqualTo(200);
    }

    @Test
    void agentsStartedDuringAnOutageBeginWhenItEndsAndSayLittle() {
        World world = new World(6);
        List<Effect> said = listen(world);
        world.beginOutage();
        world.start("a");
        world.start("b");
        world.time.runFor(seconds(120));

        world.endOutage();
        world.settleWithin(seconds(1));

        assertThat(said).hasSizeBetween(2, 2 * 4);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void afterEachFullOutageEveryAgentRegainsTheSamePartitions(boolean silent) {
        World world = new World(12);
        List<SimulatedAgent> agents = world.startSettled(4, spec -> spec.checkpointInterval = seconds(1));
        List<List<Integer>> before =
                agents.stream().map(SimulatedAgent::partitions).toList();
        List<Effect> said = listen(world);

        for (int outage = 1; outage <= 5; outage++) {
            said.clear();
            world.beginOutage();
            agents.forEach(agent -> agent.connection.cutOff = silent);
            world.time.runFor(outage * (LEASE + ms(3_700)));
            assertThat(agents).allMatch(agent -> agent.partitions().isEmpty());

            world.endOutage();
            for (SimulatedAgent agent : agents) {
                agent.connection.cutOff = false;
                world.time.runFor(LEASE / 5);
            }
            world.settleWithin(LEASE / 2);

            assertThat(agents).map(SimulatedAgent::partitions).isEqualTo(before);
            assertThat(said).hasSizeBetween(4, 4 * 4);
        }
        assertThat(world.tally.get(Tally.Event.EVICTED)).isZero();
    }

    static Stream<Object[]> everyWriteAndMishap() {
        return Arrays.stream(WriteKind.values())
                .flatMap(kind -> Stream.of(
                                Network.Fate.BROKEN_AFTER,
                                Network.Fate.REPLY_DROPPED,
                                Network.Fate.LATE,
                                Network.Fate.REPEATED)
                        .map(fate -> new Object[] {kind, fate}));
    }

    /** A group's life that takes every kind of write; each agent's first two of the given kind go wrong. */
    @ParameterizedTest
    @MethodSource("everyWriteAndMishap")
    void aWriteWhoseReplyIsLostOrThatArrivesLateStrandsNothing(WriteKind kind, Network.Fate fate) {
        World world = new World(6);
        world.expectFaults();
        world.network.longestDelay = LEASE;
        List<SimulatedAgent> hit = new ArrayList<>();
        world.network.script = (agent, request) ->
                WriteKind.of(request) == kind && Collections.frequency(hit, agent) < 2 && hit.add(agent)
                        ? fate
                        : Network.Fate.DELIVERED;
        Consumer<Spec> busy = spec -> spec.checkpointInterval = seconds(2);

        SimulatedAgent first = world.startSettled(1, busy).get(0);
        List<SimulatedAgent> others = world.startSettled(3, busy);
        others.get(0).close(seconds(30));
        world.settleWithin(3 * LEASE);
        others.get(1).kill();
        world.settleWithin(3 * LEASE);
        world.operator.deleteByHand(world.store.list(Key.Folder.MEMBERS).get(1));
        world.time.runFor(15 * LEASE);
        world.resting = true;
        world.time.runFor(LEASE);
        world.settleWithin(0);

        assertThat(hit).isNotEmpty();
        assertThat(first.partitions()).hasSize(3);
        assertThat(others.get(2).partitions()).hasSize(3);
        Convergence.requireNothingLeftOver(world);
    }

    @Test
    void anAgentWhoseNodeIsDeletedByHandJoinsAgain() {
        World world = new World(4);
        world.startSettled(2, spec -> {});
        Incarnation deleted = world.store.list(Key.Folder.MEMBERS).get(0);

        world.operator.deleteByHand(deleted);
        world.settleWithin(LEASE / 4 + ms(100));

        assertThat(world.store.list(Key.Folder.MEMBERS)).hasSize(2).doesNotContain(deleted);
        assertThat(world.running()).map(agent -> agent.partitions().size()).containsExactly(2, 2);
    }

    @Test
    void aFrozenAgentWhoseNodeIsDeletedByHandIsWaitedOut() {
        World world = new World(4);
        List<SimulatedAgent> agents = world.startSettled(2, spec -> {});
        agents.get(0).freeze(SimulatedAgent.Point.BETWEEN_STEPS, 2 * LEASE);

        world.operator.deleteByHand(world.store.list(Key.Folder.MEMBERS).stream()
                .filter(member -> member.nonce() == agents.get(0).nonce)
                .findFirst()
                .orElseThrow());
        world.time.runFor(LEASE);
        assertThat(agents.get(1).partitions()).hasSize(2);
        world.time.runFor(ms(200));

        assertThat(agents.get(1).partitions()).hasSize(4);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 3, 8, 20, 200})
    void whenAllAgentsDieANewcomerOwnsEverythingWithinTwoLeases(int agents) {
        World world = new World(400);
        world.startSettled(agents, spec -> {}).forEach(SimulatedAgent::kill);

        SimulatedAgent newcomer = world.start("newcomer");
        world.settleWithin(2 * LEASE);

        assertThat(newcomer.partitions()).hasSize(400);
    }

    /** The dead stand in the ring in runs of the given length; 0 scatters them. */
    @ParameterizedTest
    @ValueSource(ints = {0, 1, 5, 100})
    void whenHalfOfTwoHundredDieTheRestOwnEverythingWithinTwoLeases(int run) {
        World world = new World(1_000);
        world.startSettled(200, spec -> {});
        world.time.runFor(LEASE / 2);
        List<Incarnation> ring = new ArrayList<>(world.store.list(Key.Folder.MEMBERS));

        for (int dead = 0; dead < 100; dead++) {
            world.agentOf(ring.remove(run == 0 ? world.time.below(ring.size()) : dead / run * run))
                    .kill();
        }
        world.settleWithin(2 * LEASE);

        assertThat(world.running())
                .hasSize(100)
                .allMatch(agent -> agent.partitions().size() == 10);
    }

    @Test
    void agentsThatAreSlowToCloseStillEvictADeadNeighbour() {
        World world = new World(8);
        world.startSettled(4, spec -> spec.windDown = () -> seconds(25));
        List<SimulatedAgent> ring = world.store.list(Key.Folder.MEMBERS).stream()
                .map(world::agentOf)
                .toList();
        List<Integer> orphans = ring.get(2).partitions();

        ring.get(0).close(seconds(30));
        ring.get(1).close(seconds(30));
        ring.get(2).kill();
        world.time.runFor(LEASE + ms(50));

        assertThat(ring.get(3).partitions()).containsAll(orphans);
    }

    @Test
    void aMissingRecordEndsItsLeaseAndIsReportedOnceButNotRecreated() {
        World world = new World(2);
        SimulatedAgent a = world.startSettled(1, spec -> spec.checkpointInterval = seconds(1))
                .get(0);
        a.troubled = true;
        List<Effect> said = listen(world);

        world.store.commit(Request.Write.of(new Op.Delete(new Key.Partition(1), Op.ANY_VERSION)));
        world.time.runFor(3 * LEASE);

        assertThat(a.partitions()).containsExactly(0);
        assertThat(said).singleElement().asString().contains("partition 1 is missing");
        assertThat(world.store.get(new Key.Partition(1))).isNull();
    }

    @Test
    void partitionsStillMoveWhenTheBellsAreMissing() {
        World world = new World(4);
        world.startSettled(1, spec -> spec.windDown = () -> ms(10));
        for (int bell = 0; bell < Key.Bell.COUNT; bell++) {
            world.store.commit(Request.Write.of(new Op.Delete(new Key.Bell(bell), Op.ANY_VERSION)));
        }

        SimulatedAgent b = world.start("b");
        world.settleWithin(ms(200));

        assertThat(b.partitions()).hasSize(2);
    }

    /** Collects the effects that an agent would log. */
    private static List<Effect> listen(World world) {
        List<Effect> said = new ArrayList<>();
        world.onEffect = (agent, effect) -> {
            if (effect instanceof Effect.Enter || effect instanceof Effect.Problem) {
                said.add(effect);
            }
        };
        return said;
    }
}
