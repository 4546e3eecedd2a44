package dev.leasehold.core.strategy;

import static com.google.common.base.Preconditions.checkArgument;

import java.time.Duration;
import java.util.List;

/** Claims one partition per cycle, those that nobody is working first, for work that is costly to start. */
record Balanced(Duration cycle) implements LoadBalancingStrategy {
    Balanced {
        checkArgument(
                cycle.compareTo(Duration.ofMillis(1)) >= 0 && cycle.compareTo(Duration.ofHours(1)) <= 0,
                "a cycle lasts from 1 ms to 1 hour, not %s ms",
                cycle.toMillis());
    }

    @Override
    public Decision decide(View view) {
        List<Integer> best = view.free().isEmpty() ? view.held() : view.free();
        return new Decision(best.stream().limit(1).toList(), cycle);
    }
}
