package dev.leasehold.core.simulation;

import static dev.leasehold.core.simulation.Timeline.ms;
import static dev.leasehold.core.simulation.Timeline.seconds;

import dev.leasehold.core.model.Incarnation;
import dev.leasehold.core.model.Limits;
import dev.leasehold.core.model.PartitionSet;
import dev.leasehold.core.model.Pin;
import dev.leasehold.core.model.Settings;
import dev.leasehold.core.store.Key;
import dev.leasehold.core.strategy.LoadBalancingStrategy;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/** One run, derived wholly from its seed: a group meets faults and changes, is healed, and must come to rest. */
final class Chaos {
    private static final List<String> IDS = List.of("a", "b", "c", "d", "e");
    private static final int MOST_RUNNING = 5;

    final World world;

    private final Timeline time;

    /** The usual lease duration, which sets the scale of everything else. */
    private final long lease;

    // Each run leaves some kinds of trouble out, so that the others are not drowned.
    private final boolean unequal;
    private final boolean mixedLeases;
    private final boolean slowWork;
    private final double pacedShare;
    private final int mostPartitions;
    private final List<Runnable> mishaps = new ArrayList<>();

    private long troubleEndsAt;

    Chaos(long seed, boolean tracing) {
        time = new Timeline(seed);
        lease = ms(time.oneOf(List.of(500, 1_000, 2_000, 10_000)));
        unequal = time.chance(0.3);
        mixedLeases = time.chance(0.25);
        slowWork = time.chance(0.5);
        // A few runs are large enough to fill batches and their window.
        boolean large = time.chance(0.002);
        mostPartitions = large ? 1_500 : 10;
        pacedShare = large ? 0 : time.oneOf(List.of(0.0, 0.0, 0.4, 1.0));
        Settings settings = Settings.numbered(1 + time.below(mostPartitions - 2));
        world = new World(time, time.chance(0.2) ? withDelays(settings) : settings, tracing);
    }

    /** The first broken invariant among the seeds below {@code seeds}, or "". Called across class loaders. */
    static String firstViolation(int seeds) {
        for (int seed = 0; seed < seeds; seed++) {
            try {
                new Chaos(seed, false).run();
            } catch (Promise.Broken broken) {
                return broken.getMessage() + " (seed " + seed + ")";
            }
        }
        return "";
    }

    void run() {
        try {
            chooseMishaps();
            for (int agents = 1 + time.below(3); agents > 0; agents--) {
                time.after(time.between(0, ms(10)), this::startAgent);
            }
            for (int left = 3 + time.below(10); left > 0; left--) {
                // Half of them come hard on the heels of the last, while its rebalance is under way.
                time.runFor(time.between(0, time.chance(0.5) ? ms(12) : lease));
                time.oneOf(mishaps).run();
            }
            time.runFor(time.between(0, lease));
            heal();
            requireRest();
        } catch (RuntimeException e) {
            throw new Promise.Broken(Promise.WELL_BEHAVED, e.toString(), e);
        }
    }

    private void chooseMishaps() {
        mishaps.add(this::startAgent);
        mishaps.add(this::startAgent);
        maybe(() -> withAgent(agent -> agent.close(time.chance(0.2) ? 0 : time.between(0, 2 * lease))));
        maybe(() -> withAgent(agent -> agent.killAt(anyPoint())));
        maybe(() -> withAgent(agent -> agent.freeze(anyPoint(), spell())));
        maybe(this::deleteMember);
        maybe(this::changeSettings);
        if (time.chance(0.75)) {
            world.expectFaults();
            world.network.faultRate = time.oneOf(List.of(0.0, 0.01, 0.04, 0.15));
            world.network.longestDelay = time.between(lease / 10, 2 * lease);
            world.network.longestLatency = time.oneOf(List.of(200_000L, ms(1), ms(8)));
            maybe(() -> withAgent(this::cutOff));
            maybe(this::upsetFollower);
            maybe(() -> during(world::beginOutage, world::endOutage));
        }
    }

    private void maybe(Runnable mishap) {
        if (time.chance(0.6)) {
            mishaps.add(mishap);
        }
    }

    private void startAgent() {
        List<SimulatedAgent> running = world.running();
        if (running.size() >= MOST_RUNNING) {
            return;
        }
        List<String> ids = new ArrayList<>(IDS);
        if (!time.chance(0.15)) {
            running.forEach(agent -> ids.remove(agent.spec.id));
        }
        world.start(time.oneOf(ids), spec -> {
            spec.lease = mixedLeases ? Math.max(ms(500), lease * (1 + time.below(4)) / 2) : lease;
            spec.handoffTimeout = time.between(lease / 4, lease);
            // The slowest clock runs at just over 95% of the fastest, which is the assumption behind the margin.
            spec.clockRate = time.oneOf(List.of(0.975, 1.0, 1.025));
            spec.clockOrigin = time.between(0, seconds(1_000_000));
            spec.onFollower = time.chance(0.5);
            spec.checkpointInterval = time.chance(0.6) ? lease : 0;
            spec.releaseChance = mostPartitions <= 10 && time.chance(0.2) ? 0.15 : 0;
            spec.windDown = () -> slowWork && !world.resting && time.chance(0.4)
                    ? time.between(0, time.chance(0.3) ? 3 * spec.handoffTimeout : ms(60))
                    : 0;
            if (time.chance(pacedShare)) {
                Duration cycle = Duration.ofNanos(time.between(ms(1), lease / 4));
                spec.strategy = time.chance(0.8) ? LoadBalancingStrategy.balanced(cycle) : view -> whim(view, cycle);
            }
            if (unequal) {
                spec.weight = 1 + time.below(3);
                spec.maxPartitions = time.chance(0.3) ? 1 + time.below(4) : Limits.PARTITIONS;
                spec.tier = time.chance(0.2) ? 1 : 0;
                spec.revision = time.chance(0.3) ? "v2" : "v1";
            }
        });
    }

    /** A user's strategy that picks some, none, or a partition that it was not offered. */
    private LoadBalancingStrategy.Decision whim(LoadBalancingStrategy.View view, Duration cycle) {
        List<Integer> picks = new ArrayList<>(view.candidates());
        picks.removeIf(partition -> !world.resting && time.chance(0.5));
        if (time.chance(0.2)) {
            picks.add(time.below(mostPartitions));
        }
        return new LoadBalancingStrategy.Decision(picks, time.chance(0.5) ? cycle : Duration.ZERO);
    }

    private void withAgent(Consumer<SimulatedAgent> action) {
        if (!world.running().isEmpty()) {
            action.accept(time.oneOf(world.running()));
        }
    }

    private void cutOff(SimulatedAgent agent) {
        world.trace.add(agent, "is cut off", "");
        during(() -> agent.connection.cutOff = true, () -> agent.connection.cutOff = false);
    }

    private void upsetFollower() {
        Server follower = world.store.follower;
        Server.Health health =
                time.oneOf(List.of(Server.Health.LAGGING, Server.Health.ISOLATED, Server.Health.BLACK_HOLED));
        world.trace.add("follower", "becomes", health);
        during(() -> follower.become(health), () -> follower.become(Server.Health.WELL));
    }

    private void deleteMember() {
        List<Incarnation> members = world.store.list(Key.Folder.MEMBERS);
        if (!members.isEmpty()) {
            world.operator.deleteByHand(time.oneOf(members));
        }
    }

    private void changeSettings() {
        Operator operator = world.operator;
        int partition = time.below(world.plans.latest().settings().records());
        String id = time.oneOf(IDS);
        boolean undo = time.chance(0.3);
        switch (time.below(8)) {
            case 0 -> operator.change("drain", old -> old.withDrained(undo ? Set.of() : Set.of(id)));
            case 1 ->
                operator.change(
                        "pin", old -> old.withPins(undo ? Map.of() : Map.of(partition, new Pin(id, time.chance(0.5)))));
            case 2 ->
                operator.change("pause", old -> old.withPaused(undo ? PartitionSet.EMPTY : PartitionSet.of(partition)));
            case 3 -> operator.change("freeze", old -> old.withFrozen(!old.frozen()));
            case 4 -> operator.change("delays", this::withDelays);
            case 5 ->
                operator.change("resize", old -> old.withActive(PartitionSet.first(1 + time.below(mostPartitions))));
            case 6 ->
                operator.change("remove", old -> old.withActive(old.active().minus(PartitionSet.of(partition))));
            default -> operator.handOff(partition);
        }
    }

    private Settings withDelays(Settings settings) {
        return settings.withDelays(
                Duration.ofNanos(time.below(3) * lease / 2), Duration.ofNanos(time.below(3) * lease / 4));
    }

    private SimulatedAgent.Point anyPoint() {
        return time.oneOf(List.of(SimulatedAgent.Point.values()));
    }

    /** Often close to the lease duration, where the races are. */
    private long spell() {
        return time.chance(0.5) ? time.between(lease * 6 / 10, lease * 11 / 10) : time.between(0, 2 * lease);
    }

    private void during(Runnable begin, Runnable end) {
        long spell = spell();
        troubleEndsAt = Math.max(troubleEndsAt, time.now() + spell);
        begin.run();
        time.after(spell, end);
    }

    /** Silent connections stay silent: noticing that is the agents' job. */
    private void heal() {
        time.runFor(Math.max(0, troubleEndsAt - time.now()));
        world.trace.add("world", "heals", "");
        world.network.faultRate = 0;
        world.resting = true;
        world.running().forEach(SimulatedAgent::cancelStall);
    }

    /** Messages and timers from before the healing may still stir the group, but not for long. */
    private void requireRest() {
        long longestLease = mixedLeases ? 2 * lease : lease;
        long end = time.now() + 8 * longestLease + seconds(15);
        while (true) {
            if (world.running().stream().allMatch(agent -> agent.closing)) {
                startAgent();
            }
            long unrest = world.tally.unrest;
            long requests = world.tally.get(Tally.Event.REQUEST);
            Optional<String> obstacle = Convergence.obstacle(world);
            time.runFor(obstacle.isPresent() ? lease / 4 : longestLease);
            requests = world.tally.get(Tally.Event.REQUEST) - requests;
            long allowance = 20L * world.running().size() * (mixedLeases ? 4 : 1);
            if (obstacle.isEmpty()
                    && unrest == world.tally.unrest
                    && requests <= allowance
                    && Convergence.obstacle(world).isEmpty()) {
                Convergence.requireNothingLeftOver(world);
                return;
            }
            Promise.SELF_HEALING.require(time.now() < end, "%s", obstacle.orElse("the group does not fall quiet"));
        }
    }
}
