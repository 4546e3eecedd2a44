package dev.leasehold.lookup;

import java.util.List;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;

/** Chooses an agent for work that has no key. It is called on the caller's thread, by several at once. */
@FunctionalInterface
public interface AgentSelector {
    /**
     * Returns one of the agents, or none for "handle it locally".
     *
     * @param agents renewing before quiet, then by tier, then by id; possibly empty
     */
    Optional<LiveAgent> select(List<LiveAgent> agents);

    /** Takes turns among the agents that share the best availability and tier. Keep it: it remembers its turn. */
    static AgentSelector roundRobin() {
        AtomicLong turn = new AtomicLong(ThreadLocalRandom.current().nextInt(Integer.MAX_VALUE));
        return agents -> {
            if (agents.isEmpty()) {
                return Optional.empty();
            }
            LiveAgent best = agents.get(0);
            long equals = agents.stream()
                    .takeWhile(agent -> agent.availability() == best.availability() && agent.tier() == best.tier())
                    .count();
            return Optional.of(agents.get((int) (turn.getAndIncrement() % equals)));
        };
    }
}
