package dev.leasehold.core.strategy;

import static com.google.common.base.Preconditions.checkArgument;

import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/**
 * Decides, cycle by cycle, which of its planned partitions an agent claims. A strategy sets the pace only: the plan
 * decides the share, and nothing a strategy answers can give a partition two owners. Agents of one group may differ.
 *
 * <p>A cycle runs when there is something to claim and the previous decision's delay has passed. Calls come from the
 * agent's callback pool, one at a time. An exception is reported, and the cycle runs again after a second.
 */
@FunctionalInterface
public interface LoadBalancingStrategy {

    /** Claims the whole share at once. The default. */
    static LoadBalancingStrategy greedy() {
        return new Greedy();
    }

    /** Claims exactly one partition per cycle. */
    static LoadBalancingStrategy balanced(Duration cycle) {
        return new Balanced(cycle);
    }

    Decision decide(View view);

    /**
     * Whether owners should go on working a partition until this strategy picks it. Answer false only if it always
     * picks everything at once, which saves asking.
     */
    default boolean paced() {
        return true;
    }

    /**
     * What an agent could claim now. Partitions picked in earlier cycles are in neither list.
     *
     * @param share how many partitions the plan gives the agent
     * @param owned how many leases it holds
     * @param free planned partitions that nobody is working
     * @param held planned partitions whose owner must release them first
     */
    record View(int share, int owned, List<Integer> free, List<Integer> held) {
        public View {
            free = List.copyOf(free);
            held = List.copyOf(held);
        }

        /** The free partitions, then the held ones. */
        public List<Integer> candidates() {
            return Stream.concat(free.stream(), held.stream()).toList();
        }
    }

    /**
     * A strategy's answer.
     *
     * @param claims candidates to claim; any other partition is ignored and reported
     * @param nextCycle the least time from the start of this cycle to the next
     */
    record Decision(List<Integer> claims, Duration nextCycle) {
        public Decision {
            claims = List.copyOf(claims);
            checkArgument(
                    !nextCycle.isNegative() && nextCycle.toDays() < 1,
                    "a cycle lasts from 0 to a day, not %s",
                    nextCycle);
        }
    }
}
