package dev.leasehold.it.faults;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.EnumMultiset;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/** One fault of each kind; or, with {@code -Dfaults.rounds=N}, so many rounds of 15. {@code -Dfaults.seed} varies it. */
@DisabledOnOs(value = OS.WINDOWS, disabledReason = "it needs SIGSTOP")
class FaultRunTest {

    @Test
    @Timeout(value = 12, unit = TimeUnit.HOURS) // Each wait inside has a limit of its own.
    void promisesHoldThroughEveryKindOfFault(@TempDir(cleanup = CleanupMode.ON_SUCCESS) Path folder) {
        long seed = Long.getLong("faults.seed", 1);
        int rounds = Integer.getInteger("faults.rounds", 0);
        System.out.println("Fault run with seed " + seed + "; if it fails, journals and logs stay in " + folder);
        try (FaultRun run = new FaultRun(ServerFaults.Shared.ENSEMBLE, seed, folder)) {
            for (int round = 0; round < Math.max(1, rounds); round++) {
                run.round(fault -> rounds == 0 ? 1 : fault.perRound);
            }
            run.finish();

            System.out.println("Fault run with seed " + seed + " passed: "
                    + run.faults().size() + " faults " + EnumMultiset.create(run.faults()) + "; " + run.journals());
            assertThat(run.faults().elementSet()).containsExactlyInAnyOrder(Fault.values());
        }
    }
}
