package dev.leasehold.bench.rebalance;

import static java.util.stream.Collectors.toSet;

import dev.leasehold.bench.suite.Numbers;
import java.lang.management.ManagementFactory;
import java.util.Arrays;
import java.util.Set;

/** The live heap and the threads that all members of a settled group added to their JVM. */
public record Footprint(String system, Size size, double heapMebibytes, long threads) {

    /** The JVM before the members are built. */
    static final class Baseline {
        private final long heapBytes = liveHeapBytes();
        private final Set<Long> threads = threadIds();

        Footprint growth(String system, Size size) {
            long added =
                    threadIds().stream().filter(id -> !threads.contains(id)).count();
            return new Footprint(system, size, (liveHeapBytes() - heapBytes) / (double) (1 << 20), added);
        }

        private static long liveHeapBytes() {
            ManagementFactory.getMemoryMXBean().gc();
            return ManagementFactory.getMemoryPoolMXBeans().stream()
                    .filter(pool -> pool.getCollectionUsage() != null)
                    .mapToLong(pool -> pool.getCollectionUsage().getUsed())
                    .sum();
        }

        private static Set<Long> threadIds() {
            return Arrays.stream(ManagementFactory.getThreadMXBean().getAllThreadIds())
                    .boxed()
                    .collect(toSet());
        }
    }

    public double threadsPerAgent() {
        return threads / (double) size.agents();
    }

    @Override
    public String toString() {
        return "%-14s %-16s %s MiB, %s threads per agent"
                .formatted(size, "footprint", Numbers.rounded(heapMebibytes), Numbers.rounded(threadsPerAgent()));
    }
}
