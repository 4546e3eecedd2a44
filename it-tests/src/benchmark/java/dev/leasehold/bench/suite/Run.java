package dev.leasehold.bench.suite;

import com.sun.management.OperatingSystemMXBean;
import java.lang.management.ManagementFactory;
import java.time.Instant;
import java.time.temporal.ChronoUnit;

/** When, how and on what the benchmark was started. */
public record Run(String description) {
    public static Run startingNow(Options options) {
        OperatingSystemMXBean system = ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);
        return new Run("%s, %s mode, %d cores (%s), %d GiB, %s, Java %s"
                .formatted(
                        Instant.now().truncatedTo(ChronoUnit.MINUTES),
                        options.quick() ? "quick" : "full",
                        system.getAvailableProcessors(),
                        system.getArch(),
                        Math.round(system.getTotalMemorySize() / (double) (1 << 30)),
                        system.getName(),
                        System.getProperty("java.version")));
    }
}
