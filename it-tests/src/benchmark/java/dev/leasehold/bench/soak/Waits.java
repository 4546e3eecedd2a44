package dev.leasehold.bench.soak;

import static org.awaitility.Awaitility.await;

import java.time.Duration;
import org.awaitility.core.ThrowingRunnable;

/** The soak judges no speed, so it waits long enough for a machine that is busy with other work. */
final class Waits {
    private Waits() {}

    /** Runs the action again until it does not throw. */
    static void until(ThrowingRunnable action) {
        await().atMost(Duration.ofMinutes(3))
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(100))
                .pollInSameThread()
                .dontCatchUncaughtExceptions()
                .ignoreExceptions()
                .untilAsserted(action);
    }
}
