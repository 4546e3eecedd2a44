package dev.leasehold.core.strategy;

import java.time.Duration;

/** Runs cycles without delay until the agent holds its share. Each claim succeeds or fails on its own. */
public record Greedy() implements LoadBalancingStrategy {
    @Override
    public Decision decide(View view) {
        return new Decision(view.candidates(), Duration.ZERO);
    }

    @Override
    public boolean paced() {
        return false;
    }
}
