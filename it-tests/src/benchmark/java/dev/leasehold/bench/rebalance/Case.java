package dev.leasehold.bench.rebalance;

import java.time.Duration;
import java.util.List;

/**
 * Scenarios to measure at one size.
 *
 * @param budget no further round starts after this long; there is always one
 * @param limit the longest that a change may take to settle
 * @param idle for how long an idle group is watched
 */
record Case(Size size, List<Scenario> scenarios, Duration budget, Duration limit, Duration idle) {
    static Case of(Size size, int budgetSeconds, List<Scenario> scenarios) {
        return new Case(
                size, scenarios, Duration.ofSeconds(budgetSeconds), Duration.ofSeconds(15), Duration.ofSeconds(2));
    }

    Case limit(int seconds) {
        return new Case(size, scenarios, budget, Duration.ofSeconds(seconds), idle);
    }

    Case idle(int seconds) {
        return new Case(size, scenarios, budget, limit, Duration.ofSeconds(seconds));
    }
}
