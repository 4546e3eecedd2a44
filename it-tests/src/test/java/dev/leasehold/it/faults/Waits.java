package dev.leasehold.it.faults;

import com.google.common.util.concurrent.Uninterruptibles;
import java.time.Duration;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;

/** The two kinds of waiting in these tests. */
final class Waits {
    private Waits() {}

    /** For something that must happen, with room for a loaded machine. */
    static ConditionFactory eventually(String what) {
        return Awaitility.await(what)
                .atMost(Duration.ofSeconds(90))
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(50))
                .pollInSameThread()
                .dontCatchUncaughtExceptions();
    }

    /** For the length of a fault, which is an input of the test and not a guess at when something is done. */
    static void letFaultLast(Duration length) {
        Uninterruptibles.sleepUninterruptibly(length);
    }
}
