package dev.leasehold.core.simulation;

import dev.leasehold.core.plan.Plan;
import dev.leasehold.core.protocol.AgentMachine;
import dev.leasehold.core.protocol.Effect;
import dev.leasehold.core.protocol.Grant;
import dev.leasehold.core.protocol.Input;
import dev.leasehold.core.store.Key;
import dev.leasehold.core.store.Reply;
import dev.leasehold.core.store.Stored;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The loop around one production {@link AgentMachine}, with its own clock, and the ways in which it can stall. */
final class SimulatedAgent {
    /** Where in its loop an agent stops. Its work goes on meanwhile, and keeps asking whether its leases are valid. */
    enum Point {
        BETWEEN_STEPS,
        AFTER_READING_THE_CLOCK,
        AMID_EFFECTS
    }

    private static final long NEVER = Long.MAX_VALUE;

    private record Stall(Point point, long duration) {}

    final Spec spec;
    final long nonce;
    final Connection connection;

    /** The leases whose work has not finished, or whose positions may still be acknowledged. */
    final Map<Grant, Work> works = new LinkedHashMap<>();

    Effect.Enter phase;
    boolean closing;
    boolean halted;
    boolean wasActive;

    /** Whether the store refused it before it was ever active, which it may take as final. */
    boolean refusedAtStart;

    boolean killed;

    /** Whether a fault was aimed at this agent. */
    boolean troubled;

    /** The newest plan that was in the agent's hands before the present step. */
    long knownEpoch;

    private final World world;
    private final Timeline time;
    private final AgentMachine machine;
    private List<Input> inbox = new ArrayList<>();
    private Stall nextStall;
    private boolean stalled;
    private long wakeAt = NEVER;
    private long timerAt = NEVER;

    SimulatedAgent(World world, Spec spec, long nonce) {
        this.world = world;
        this.spec = spec;
        this.nonce = nonce;
        time = world.time;
        machine = new AgentMachine(spec.toConfig(nonce));
        connection = new Connection(world, this, spec.onFollower ? world.store.follower : world.store.leader);
        wakeBy(time.now());
    }

    long clock() {
        return spec.clockOrigin + (long) (time.now() * spec.clockRate);
    }

    boolean isRunning() {
        return !halted && !killed;
    }

    List<Integer> partitions() {
        return works.values().stream()
                .filter(Work::isValid)
                .map(Work::partition)
                .sorted()
                .toList();
    }

    void receive(Input input) {
        if (isRunning()) {
            inbox.add(input);
            if (time.chance(0.2)) {
                wakeBy(time.now() + time.between(0, 200_000));
            } else {
                step();
            }
        }
    }

    void close(long timeout) {
        world.trace.add(this, "closes", "");
        closing = true;
        receive(new Input.Close(Duration.ofNanos(timeout)));
    }

    void kill() {
        world.trace.add(this, "is killed", "");
        killed = true;
    }

    void killAt(Point point) {
        freeze(point, NEVER);
    }

    void freeze(Point point, long duration) {
        troubled = true;
        nextStall = new Stall(point, duration);
        if (point == Point.BETWEEN_STEPS && !stalled) {
            stallIfAt(point, () -> {});
        }
    }

    boolean isStalledOrAboutTo() {
        return stalled || nextStall != null;
    }

    void cancelStall() {
        nextStall = null;
    }

    private void step() {
        if (stalled || !isRunning()) {
            return;
        }
        List<Input> inputs = inbox;
        inbox = new ArrayList<>();
        long now = clock();
        // An old reading of the clock is most dangerous beside an acknowledgement, so such steps are preferred.
        if (nextStall != null && (inputs.stream().anyMatch(SimulatedAgent::acknowledgesAWrite) || time.chance(0.1))) {
            stallIfAt(Point.AFTER_READING_THE_CLOCK, () -> step(now, inputs));
        } else {
            step(now, inputs);
        }
    }

    private static boolean acknowledgesAWrite(Input input) {
        return input instanceof Input.Replied replied && replied.reply() instanceof Reply.Written;
    }

    private void step(long now, List<Input> inputs) {
        inputs.forEach(input -> world.trace.add(this, "<-", input));
        AgentMachine.Output output = machine.step(now, inputs);
        List<Effect> effects = output.effects();
        effects.forEach(effect -> world.observe(this, effect, now));
        askLeases();
        inputs.forEach(this::notePlan);
        wakeAt = NEVER;
        if (output.wakeAt() != NEVER) {
            wakeBy((long) Math.ceil((output.wakeAt() - spec.clockOrigin) / spec.clockRate) + 1);
        }
        if (nextStall == null || effects.isEmpty()) {
            effects.forEach(this::carryOut);
        } else {
            int done = time.below(effects.size());
            effects.subList(0, done).forEach(this::carryOut);
            stallIfAt(
                    Point.AMID_EFFECTS,
                    () -> effects.subList(done, effects.size()).forEach(this::carryOut));
        }
    }

    private void stallIfAt(Point point, Runnable rest) {
        Stall stall = nextStall;
        if (stall == null || (stall.point() != point && stall.point() != Point.BETWEEN_STEPS)) {
            rest.run();
            return;
        }
        nextStall = null;
        world.trace.add(this, "stops", point);
        if (stall.duration() == NEVER) {
            kill();
            return;
        }
        stalled = true;
        time.after(stall.duration(), () -> {
            if (isRunning()) {
                world.trace.add(this, "wakes", "");
                stalled = false;
                askLeases();
                rest.run();
                step();
            }
        });
    }

    private void carryOut(Effect effect) {
        if (effect instanceof Effect.Send send) {
            connection.submit(send.id(), send.request());
        } else if (effect instanceof Effect.Reconnect) {
            connection.reconnect();
        } else if (effect instanceof Effect.Decide decide) {
            time.after(time.between(0, 200_000), () -> receive(new Input.Decided(spec.strategy.decide(decide.view()))));
        } else if (effect instanceof Effect.Start start) {
            works.get(start.grant()).begin();
        } else if (effect instanceof Effect.Stop stop) {
            windDown(stop.grant());
        } else if (effect instanceof Effect.Lose lose) {
            windDown(lose.grant());
        } else if (effect instanceof Effect.Enter enter) {
            phase = enter;
            wasActive |= enter.phase() == Effect.Phase.ACTIVE || enter.phase() == Effect.Phase.STANDBY;
        } else if (effect instanceof Effect.Halt) {
            halted = true;
        }
    }

    /** Leases share their deadline, so a few of them speak for all, which keeps large groups quick. */
    private void askLeases() {
        int left = 16;
        for (Work work : works.values()) {
            work.isValid();
            if (--left == 0) {
                return;
            }
        }
    }

    private void windDown(Grant grant) {
        Work work = works.get(grant);
        if (work != null) {
            work.windDown();
        }
    }

    private void notePlan(Input input) {
        if (input instanceof Input.Replied replied && replied.reply() instanceof Reply.Values values) {
            Stored<Plan> plan = values.get(Key.PLAN);
            // Only a reply that the machine was still waiting for is sure to have been taken in.
            if (plan != null && world.isFaultless()) {
                knownEpoch = Math.max(knownEpoch, plan.value().epoch());
            }
        }
    }

    /** Keeps one timer in the queue rather than one for each step. */
    private void wakeBy(long at) {
        wakeAt = Math.min(wakeAt, at);
        if (wakeAt < timerAt) {
            long due = wakeAt;
            timerAt = due;
            time.at(due, () -> onTimer(due));
        }
    }

    private void onTimer(long due) {
        if (due == timerAt) {
            timerAt = NEVER;
            if (time.now() >= wakeAt) {
                step();
            } else {
                wakeBy(wakeAt);
            }
        }
    }

    @Override
    public String toString() {
        return spec.id + "/" + world.agents.indexOf(this);
    }
}
