package dev.leasehold.bench.lease;

import static dev.leasehold.bench.suite.Numbers.rounded;
import static org.awaitility.Awaitility.await;

import com.google.common.math.Quantiles;
import dev.leasehold.agent.Agent;
import dev.leasehold.agent.Lease;
import dev.leasehold.bench.suite.Figure;
import dev.leasehold.bench.suite.Options;
import dev.leasehold.bench.suite.Results;
import dev.leasehold.bench.suite.Suite;
import dev.leasehold.bench.suite.Verdict;
import dev.leasehold.it.support.ZooKeeperEnsemble;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** One agent holds 1,000 leases, checks one of them, and stores checkpoints on all. */
public final class LeaseSuite implements Suite {
    private static final int PARTITIONS = 1_000;
    private static final String TABLE = "Leases and checkpoints";

    /** Short, so that a renewal held up behind checkpoints would show as a lapse. */
    private static final Duration LEASE = Duration.ofSeconds(1);

    private record Rate(double perSecond, long failures) {}

    @Override
    public String name() {
        return "lease";
    }

    @Override
    public void measure(String part, Options options, Results results) throws Exception {
        int turns = options.quick() ? 1 : 3;
        try (ZooKeeperEnsemble zooKeeper = ZooKeeperEnsemble.start(1, Options.JVM, Duration.ZERO)) {
            Rate checkpoints;
            long lapsed;
            List<Lease> acquired = new CopyOnWriteArrayList<>();
            try (Agent agent = Agent.builder()
                    .connect(zooKeeper.connectString())
                    .group("leases")
                    .initialPartitions(PARTITIONS)
                    .leaseDuration(LEASE)
                    .listener(acquired::add)
                    .build()) {
                agent.start();
                await().atMost(Duration.ofMinutes(1)).until(() -> acquired.size() >= PARTITIONS);
                List<Lease> held = List.copyOf(acquired);
                validity(held.get(0), results);
                checkpoints = rate((partition, position) -> held.get(partition).checkpoint(position), turns);
                lapsed = held.stream().filter(lease -> !lease.isValid()).count();
            }
            try (SingleWrites baseline = new SingleWrites(zooKeeper.connectString(), PARTITIONS)) {
                compare(checkpoints, rate(baseline::write, turns), lapsed, results);
            }
        }
    }

    private static void validity(Lease lease, Results results) {
        ValidityCost cost = ValidityCost.of(lease);
        results.add(new Figure(TABLE, "`isValid()`", cost.checkNanos(), "ns"));
        results.add(new Figure(TABLE, "`System.nanoTime()`", cost.clockNanos(), "ns"));
        results.add(new Verdict(
                "`isValid()` costs one clock read (under 1.5) and allocates nothing",
                "%s clock reads, %d bytes in %,d calls"
                        .formatted(
                                rounded(cost.checkNanos() / cost.clockNanos()),
                                cost.allocatedBytes(),
                                ValidityCost.CALLS),
                cost.checkNanos() < 1.5 * cost.clockNanos() && cost.allocatedBytes() == 0));
    }

    /** The median of so many turns, after one that warms up. */
    private static Rate rate(WriteLoad.Writer writer, int turns) throws InterruptedException {
        List<Double> rates = new ArrayList<>();
        long failures = 0;
        for (int turn = 0; turn <= turns; turn++) {
            WriteLoad load = new WriteLoad(writer);
            rates.add(load.perSecond(PARTITIONS));
            failures += load.failures();
        }
        return new Rate(Quantiles.median().compute(rates.subList(1, rates.size())), failures);
    }

    private static void compare(Rate checkpoints, Rate single, long lapsed, Results results) {
        double ratio = checkpoints.perSecond() / single.perSecond();
        long failed = checkpoints.failures() + single.failures();
        results.add(new Figure(TABLE, "Checkpoints over 1,000 partitions", checkpoints.perSecond(), "per second"));
        results.add(new Figure(TABLE, "Pipelined single ZooKeeper writes", single.perSecond(), "per second"));
        results.add(new Verdict(
                "Checkpoints: 3× as fast as pipelined single writes, and no lease lapses",
                "%s×, %d leases lapsed, %d writes failed".formatted(rounded(ratio), lapsed, failed),
                ratio >= 3 && lapsed == 0 && failed == 0));
    }
}
