package dev.leasehold.core.protocol;

import dev.leasehold.core.model.LeaseholdException;
import dev.leasehold.core.model.Settings;
import dev.leasehold.core.store.Request;
import dev.leasehold.core.strategy.LoadBalancingStrategy;
import org.jspecify.annotations.Nullable;

/** Something that the caller of {@link AgentMachine#step} must do, in the order given, without blocking. */
public sealed interface Effect {

    /** Submit the request, and answer with {@link Input.Replied}. */
    record Send(long id, Request request) implements Effect {}

    /** Give up on the present server. */
    record Reconnect() implements Effect {}

    /** Run a cycle of the strategy, and answer with {@link Input.Decided}. */
    record Decide(LoadBalancingStrategy.View view) implements Effect {}

    /** Start the work. The partition gets no other lease here until this one's work has {@link Input.Finished}. */
    record Start(Grant grant) implements Effect {}

    /** End the work; the lease stays valid meanwhile. */
    record Stop(Grant grant) implements Effect {}

    /** End the work; the lease is already invalid. May follow {@link Stop}. */
    record Lose(Grant grant, String reason) implements Effect {}

    /** This position is stored, which answers every ticket up to this one. */
    record Acknowledge(Grant grant, long ticket, String position) implements Effect {}

    /** No more of this lease's tickets will be acknowledged. */
    record Dismiss(Grant grant) implements Effect {}

    /** The first plan that the agent saw has these settings. */
    record Found(Settings settings) implements Effect {}

    /** Something is wrong that an operator should hear of. */
    record Problem(String text) implements Effect {}

    /** The agent's phase, or the reason for it, changed. */
    record Enter(Phase phase, String reason) implements Effect {}

    /** The last effect: the agent has left, or, with an error, cannot go on. */
    record Halt(@Nullable LeaseholdException error) implements Effect {}

    /** What the agent is doing, broadly. */
    enum Phase {
        CONNECTING,
        ACTIVE,
        STANDBY,
        CLOSING
    }
}
