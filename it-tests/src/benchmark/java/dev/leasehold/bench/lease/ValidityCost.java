package dev.leasehold.bench.lease;

import com.google.common.math.Quantiles;
import com.sun.management.ThreadMXBean;
import dev.leasehold.agent.Lease;
import java.lang.management.ManagementFactory;

/** The median cost of checking a lease and of reading the clock, and what the last batch of checks allocated. */
record ValidityCost(double checkNanos, double clockNanos, long allocatedBytes) {
    static final int CALLS = 2_000_000;
    private static final int BATCHES = 15;

    static ValidityCost of(Lease lease) {
        ThreadMXBean threads = ManagementFactory.getPlatformMXBean(ThreadMXBean.class);
        double[] checks = new double[BATCHES];
        double[] clocks = new double[BATCHES];
        long allocated = 0;
        for (int batch = 0; batch < BATCHES; batch++) {
            long before = threads.getCurrentThreadAllocatedBytes();
            checks[batch] = check(lease);
            allocated = threads.getCurrentThreadAllocatedBytes() - before;
            clocks[batch] = readClock();
        }
        return new ValidityCost(
                Quantiles.median().compute(checks), Quantiles.median().compute(clocks), allocated);
    }

    // Both loops act on each answer, so that the compiler cannot drop the calls.
    private static double check(Lease lease) {
        long started = System.nanoTime();
        for (int call = 0; call < CALLS; call++) {
            if (!lease.isValid()) {
                throw new IllegalStateException("the lease ended while it was being timed");
            }
        }
        return (System.nanoTime() - started) / (double) CALLS;
    }

    private static double readClock() {
        long started = System.nanoTime();
        for (int call = 0; call < CALLS; call++) {
            if (System.nanoTime() - started < 0) {
                throw new IllegalStateException("the clock ran backwards");
            }
        }
        return (System.nanoTime() - started) / (double) CALLS;
    }
}
