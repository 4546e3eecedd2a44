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

    @Override
    public String name() {
        return "lease";
    }

    @Override
    public void measure(String part, Options options, Results results) throws Exception {
        List<Lease> leases = new CopyOnWriteArrayList<>();
        try (ZooKeeperEnsemble zooKeeper = ZooKeeperEnsemble.start(1, Options.JVM, Duration.ZERO);
                SingleWrites baseline = new SingleWrites(zooKeeper.connectString(), PARTITIONS);
                Agent agent = Agent.builder()
                        .connect(zooKeeper.connectString())
                        .group("leases")
                        .initialPartitions(PARTITIONS)
                        .leaseDuration(LEASE)
                        .listener(leases::add)
                        .build()) {
            agent.start();
            await().atMost(Duration.ofMinutes(1)).until(() -> leases.size() >= PARTITIONS);
            List<Lease> held = List.copyOf(leases);
            validity(held.get(0), results);
            checkpoints(held, baseline, options.quick() ? 1 : 3, results);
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

    private static void checkpoints(List<Lease> leases, SingleWrites baseline, int turns, Results results)
            throws InterruptedException {
        List<Double> ours = new ArrayList<>();
        List<Double> theirs = new ArrayList<>();
        long failed = 0;
        // The first turn warms up.
        for (int turn = 0; turn <= turns; turn++) {
            WriteLoad checkpoints =
                    new WriteLoad((partition, position) -> leases.get(partition).checkpoint(position));
            ours.add(checkpoints.perSecond(PARTITIONS));
            WriteLoad single = new WriteLoad(baseline::write);
            theirs.add(single.perSecond(PARTITIONS));
            failed += checkpoints.failures() + single.failures();
        }
        double checkpointRate = Quantiles.median().compute(ours.subList(1, ours.size()));
        double singleRate = Quantiles.median().compute(theirs.subList(1, theirs.size()));
        long lapsed = leases.stream().filter(lease -> !lease.isValid()).count();
        results.add(new Figure(TABLE, "Checkpoints over 1,000 partitions", checkpointRate, "per second"));
        results.add(new Figure(TABLE, "Pipelined single ZooKeeper writes", singleRate, "per second"));
        results.add(new Verdict(
                "Checkpoints: 3× as fast as pipelined single writes, and no lease lapses",
                "%s×, %d leases lapsed, %d writes failed"
                        .formatted(rounded(checkpointRate / singleRate), lapsed, failed),
                checkpointRate >= 3 * singleRate && lapsed == 0 && failed == 0));
    }
}
