package dev.leasehold.bench.rebalance;

import dev.leasehold.bench.contender.Contender;
import java.time.Duration;
import java.util.List;

/** What one JVM measures: one system, warmed up and then taken through its cases in order. */
record Job(Contender contender, Duration warmUp, List<Case> cases) {
    static Job of(Contender contender, int warmUpSeconds, Case... cases) {
        return new Job(contender, Duration.ofSeconds(warmUpSeconds), List.of(cases));
    }
}
