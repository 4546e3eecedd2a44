package dev.leasehold.it.faults;

import static dev.leasehold.it.faults.Waits.eventually;
import static dev.leasehold.it.faults.Waits.letFaultLast;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.ConcurrentHashMultiset;
import com.google.common.collect.Multiset;
import dev.leasehold.admin.Admin;
import dev.leasehold.admin.GroupState;
import dev.leasehold.core.model.LeaseholdException;
import dev.leasehold.it.support.Programs;
import dev.leasehold.it.support.Relay;
import dev.leasehold.it.support.ZooKeeperEnsemble;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;

/**
 * Agents in processes of their own, under rounds of faults. In a round, the faults that hit agents and those that hit
 * the ensemble run side by side; then everything must be owned again. The seed fixes the order, the victims and the
 * lengths, though not how the two sides interleave.
 */
final class FaultRun implements AutoCloseable {
    private static final int AGENTS = 4;
    private static final int PARTITIONS = 12;
    private static final Duration LEASE = Duration.ofSeconds(1);

    private final ServerFaults servers;
    private final Journals journals;
    private final AgentProcess.Group group;
    private final Admin admin;
    private final Random agentDice;
    private final Random serverDice;
    private final List<Links> links;
    private final AgentProcess[] agents = new AgentProcess[AGENTS];
    private final Multiset<Fault> done = ConcurrentHashMultiset.create();
    private int starts;

    FaultRun(ZooKeeperEnsemble ensemble, long seed, Path folder) {
        servers = new ServerFaults(ensemble);
        journals = new Journals(folder);
        group = new AgentProcess.Group("faults-" + seed, PARTITIONS, LEASE, journals);
        admin = Admin.connect(ensemble.connectString());
        Random seeds = new Random(seed);
        agentDice = new Random(seeds.nextLong());
        serverDice = new Random(seeds.nextLong());
        links = Stream.generate(() -> Links.to(ensemble)).limit(AGENTS).toList();
        for (int seat = 0; seat < AGENTS; seat++) {
            start(seat);
        }
    }

    /** Inflicts each kind of fault so many times, and fails unless the group recovers with no promise broken. */
    void round(ToIntFunction<Fault> times) {
        awaitRecovery();
        CompletableFuture<Void> onServers = CompletableFuture.runAsync(
                () -> inflict(false, times, serverDice, this::hitServers), task -> new Thread(task).start());
        try {
            inflict(true, times, agentDice, this::hitAgent);
        } finally {
            onServers.join();
        }
        assertThat(journals.violations()).isEmpty();
        awaitRecovery();
    }

    /** Kills the agents, and judges their journals together with what the store is left with. */
    void finish() {
        Stream.of(agents).forEach(AgentProcess::close);
        journals.addWhatIsStored(admin.describe(group.name()));
        assertThat(journals.violations()).isEmpty();
    }

    Multiset<Fault> faults() {
        return done;
    }

    Journals journals() {
        return journals;
    }

    private void inflict(boolean onAgents, ToIntFunction<Fault> times, Random dice, BiConsumer<Fault, Duration> hit) {
        List<Fault> deck = new ArrayList<>();
        Stream.of(Fault.values())
                .filter(fault -> fault.hitsAgent == onAgents)
                .forEach(fault -> deck.addAll(Collections.nCopies(times.applyAsInt(fault), fault)));
        Collections.shuffle(deck, dice);
        for (Fault fault : deck) {
            // From well within a lease to well past it, so that many end just as an eviction falls due.
            hit.accept(fault, LEASE.multipliedBy(dice.nextInt(30, 220)).dividedBy(100));
            done.add(fault);
        }
    }

    private void hitAgent(Fault fault, Duration length) {
        int seat = awaitOwner(agentDice.nextInt(AGENTS));
        AgentProcess victim = agents[seat];
        Links network = links.get(seat);
        switch (fault) {
            case KILL_AGENT -> {
                victim.close();
                letFaultLast(length.dividedBy(2));
                start(seat);
            }
            case FREEZE_AGENT -> {
                Programs.signal(victim.process(), "STOP");
                letFaultLast(length);
                Programs.signal(victim.process(), "CONT");
            }
            default -> {
                switch (agentDice.nextInt(3)) {
                    case 0 -> network.cut(Relay.Direction.REQUESTS);
                    case 1 -> network.cut(Relay.Direction.REPLIES);
                    default -> network.cut();
                }
                letFaultLast(length);
                if (agentDice.nextBoolean()) {
                    network.restore();
                } else {
                    network.reset();
                }
            }
        }
    }

    private void hitServers(Fault fault, Duration length) {
        switch (fault) {
            case KILL_LEADER -> servers.killLeader(length);
            case ISOLATE_FOLLOWER -> servers.isolateFollower(serverDice, length.plus(LEASE));
            case LOSE_QUORUM -> servers.loseQuorum(serverDice, length);
            default -> servers.expireSessions();
        }
        servers.ensemble().awaitServing();
        awaitWork();
    }

    /** The first agent from that seat on that holds a lease, since a fault on any other would prove little. */
    private int awaitOwner(int firstSeat) {
        long now = System.nanoTime();
        return eventually("an agent to hold a lease")
                .until(
                        () -> Stream.iterate(firstSeat, seat -> (seat + 1) % AGENTS)
                                .limit(AGENTS)
                                .filter(seat -> journals.heldALeaseSince(agents[seat].name(), now))
                                .findFirst()
                                .orElse(-1),
                        seat -> seat >= 0);
    }

    private void awaitWork() {
        long now = System.nanoTime();
        eventually("every partition to store a checkpoint")
                .untilAsserted(
                        () -> assertThat(journals.partitionsWorkedSince(now)).hasSize(PARTITIONS));
    }

    private void awaitRecovery() {
        awaitWork();
        eventually("the group to be stable and even")
                .ignoreException(LeaseholdException.class)
                .until(
                        () -> admin.describe(group.name()),
                        found -> found.state() == GroupState.STABLE
                                && found.agents().size() == AGENTS
                                && found.agents().stream().allMatch(agent -> agent.owned() == PARTITIONS / AGENTS));
    }

    private void start(int seat) {
        String id = "agent-" + seat;
        agents[seat] = AgentProcess.start(
                group, id, id + "." + ++starts, links.get(seat).connectString(), List.of());
    }

    @Override
    public void close() {
        Stream.of(agents).forEach(AgentProcess::close);
        links.forEach(Links::close);
        admin.close();
    }
}
