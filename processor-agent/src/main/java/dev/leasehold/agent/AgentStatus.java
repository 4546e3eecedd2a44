package dev.leasehold.agent;

import java.util.List;
import java.util.Optional;

/**
 * An agent's condition, for health checks and logs.
 *
 * @param reason why it is in this state
 * @param partitions those it holds a valid lease on, in order
 * @param lastError the latest failure of its work, its strategy or its store
 */
public record AgentStatus(State state, String reason, List<Integer> partitions, Optional<String> lastError) {

    /** What an agent is doing. */
    public enum State {
        /** Built, and not started. */
        NEW,
        /** Not, or no longer, renewing in ZooKeeper. It holds nothing, and keeps trying. */
        CONNECTING,
        /** A renewing member. */
        ACTIVE,
        /** Waiting for an older agent with the same id to end. */
        STANDBY,
        CLOSING,
        CLOSED,
        /** Stopped for good, for instance because its group does not exist. */
        FAILED
    }

    /** Whether the agent is a renewing member of its group. It may be healthy and own nothing. */
    public boolean isHealthy() {
        return state == State.ACTIVE || state == State.STANDBY;
    }
}
