package dev.leasehold.core.simulation;

import static dev.leasehold.core.simulation.Timeline.ms;

import dev.leasehold.core.store.Request;
import java.util.List;
import java.util.function.BiFunction;

/** Decides what becomes of each message. */
final class Network {
    /** What happens to a request. */
    enum Fate {
        DELIVERED,
        /** It, and what queues behind it, is held up. */
        DELAYED,
        REPLY_DELAYED,
        /** It alone vanishes. */
        DROPPED,
        /** It is applied, and its reply alone vanishes. */
        REPLY_DROPPED,
        /** From here on the connection carries nothing, and does not say so. */
        SILENCED,
        /** The connection breaks before it is applied. */
        BROKEN_BEFORE,
        /** The connection breaks after it is applied. */
        BROKEN_AFTER,
        /** The connection breaks, and it is applied when the agent has long moved on. */
        LATE,
        /** It is answered twice, and applied again later. */
        DUPLICATED,
        /** It is applied twice, and the answer is that of the second time. */
        REPEATED,
        /** The store refuses the agent's credentials. */
        REFUSED
    }

    private static final List<Fate> FAULTS = List.of(Fate.values()).subList(1, Fate.values().length);

    /** The share of messages that meet a fault. */
    double faultRate;

    long longestDelay = ms(500);
    long longestLatency = 600_000;

    /** Lets a scenario choose the fate of particular requests. */
    BiFunction<SimulatedAgent, Request, Fate> script = (agent, request) -> Fate.DELIVERED;

    private final Timeline time;

    Network(Timeline time) {
        this.time = time;
    }

    Fate fateOf(SimulatedAgent sender, Request request) {
        return time.chance(faultRate) ? time.oneOf(FAULTS) : script.apply(sender, request);
    }

    boolean losesNotification() {
        return time.chance(faultRate / 4);
    }

    long latency() {
        return time.between(longestLatency / 4, longestLatency);
    }

    /** Short delays race with the next few requests, and long ones with leases. */
    long delay() {
        return time.between(0, time.chance(0.5) ? longestDelay : longestDelay / 50);
    }
}
