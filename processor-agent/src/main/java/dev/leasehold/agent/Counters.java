package dev.leasehold.agent;

import dev.leasehold.core.protocol.Effect;
import java.util.concurrent.atomic.LongAdder;

/** What an agent has done so far. Thread-safe. */
final class Counters {
    private final LongAdder acquired = new LongAdder();
    private final LongAdder released = new LongAdder();
    private final LongAdder lost = new LongAdder();
    private final LongAdder checkpoints = new LongAdder();
    private final LongAdder disconnections = new LongAdder();

    void count(Effect effect) {
        if (effect instanceof Effect.Start) {
            acquired.increment();
        } else if (effect instanceof Effect.Stop) {
            released.increment();
        } else if (effect instanceof Effect.Lose) {
            lost.increment();
        } else if (effect instanceof Effect.Acknowledge) {
            checkpoints.increment();
        }
    }

    void countDisconnection() {
        disconnections.increment();
    }

    AgentMetrics read(AgentSpec spec, AgentStatus status, long problems) {
        return new AgentMetrics(
                spec.group(),
                spec.profile().id(),
                status.isHealthy(),
                status.partitions().size(),
                acquired.sum(),
                released.sum(),
                lost.sum(),
                checkpoints.sum(),
                disconnections.sum(),
                problems);
    }
}
