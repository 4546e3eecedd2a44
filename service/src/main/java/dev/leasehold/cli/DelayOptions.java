package dev.leasehold.cli;

import dev.leasehold.admin.GroupSpec;
import java.time.Duration;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options for calm deploys. */
final class DelayOptions {
    @Option(
            names = "--restart-grace",
            paramLabel = "DURATION",
            description = "How long a departed id's share waits, unworked, for its return. 0 is off.")
    @Nullable
    Duration restartGrace;

    @Option(
            names = "--settle-delay",
            paramLabel = "DURATION",
            description = "How long the members must stay the same before moves for fairness. 0 is off.")
    @Nullable
    Duration settleDelay;

    GroupSpec applyTo(GroupSpec spec) {
        return spec.withRestartGrace(Objects.requireNonNullElse(restartGrace, Duration.ZERO))
                .withSettleDelay(Objects.requireNonNullElse(settleDelay, Duration.ZERO));
    }
}
