package dev.leasehold.agent;

import dev.leasehold.core.protocol.Input;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What other threads have to tell the agent's loop, and the way to wake it. */
final class Inbox {
    /** Bounds a step, so that no flood of inputs comes between the loop and a renewal. */
    private static final int MOST_PER_STEP = 4_096;

    private final Queue<Supplier<Input>> inputs = new ConcurrentLinkedQueue<>();
    private volatile @Nullable Thread reader;
    private volatile boolean woken;

    void readBy(Thread thread) {
        reader = thread;
    }

    void post(Input input) {
        post(() -> input);
    }

    /** The input is made when the loop comes to it, so that it can be the latest of many. */
    void post(Supplier<Input> input) {
        inputs.add(input);
        wake();
    }

    /** Leaves the waking to the caller, who may have more to say first. */
    void postQuietly(Input input) {
        inputs.add(() -> input);
    }

    void wake() {
        woken = true;
        LockSupport.unpark(reader);
    }

    /** Waits for a wake-up, until the given time at most, and takes what has come. */
    List<Input> take(long until) {
        if (!woken && inputs.isEmpty()) {
            LockSupport.parkNanos(until - MonotonicClock.now());
        }
        woken = false;
        List<Input> taken = new ArrayList<>();
        for (Supplier<Input> next; taken.size() < MOST_PER_STEP && (next = inputs.poll()) != null; ) {
            taken.add(next.get());
        }
        return taken;
    }
}
