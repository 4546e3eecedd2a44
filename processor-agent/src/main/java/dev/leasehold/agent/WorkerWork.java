package dev.leasehold.agent;

import com.google.common.base.Throwables;
import dev.leasehold.core.protocol.Input;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** Runs a {@link Worker} on a thread of its own, and starts it again when it ends too soon. */
final class WorkerWork implements Work {
    /** A failure after working this long is not part of a streak. */
    private static final long HEALTHY_NANOS = TimeUnit.SECONDS.toNanos(30);

    private final Worker worker;
    private final Duration interruptAfter;
    private final AgentLease lease;
    private final Host host;
    private final Thread thread;

    private WorkerWork(Worker worker, Duration interruptAfter, AgentLease lease, Host host) {
        this.worker = worker;
        this.interruptAfter = interruptAfter;
        this.lease = lease;
        this.host = host;
        thread = new UserThread(
                host.inbox(), "leasehold-" + host.agentId() + "-partition-" + lease.partition(), this::run);
    }

    static Factory of(Worker worker, Duration interruptAfter) {
        return (lease, host) -> new WorkerWork(worker, interruptAfter, lease, host);
    }

    /** Not on the loop: starting thousands of threads takes a while. */
    @Override
    public void start() {
        host.callbacks().execute(() -> {
            try {
                thread.start();
            } catch (OutOfMemoryError noThread) {
                host.failed(lease, "starting the worker's thread", noThread, true);
                lease.release();
                host.inbox().post(new Input.Finished(lease.grant()));
            }
        });
    }

    @Override
    public void stop() {
        CompletableFuture.delayedExecutor(interruptAfter.toNanos(), TimeUnit.NANOSECONDS, Runnable::run)
                .execute(this::interrupt);
    }

    @Override
    public void lose() {
        interrupt();
    }

    /** Not on the caller's thread: an interrupt closes the channel that the worker is blocked on, which can block. */
    private void interrupt() {
        if (thread.isAlive()) {
            host.callbacks().execute(thread::interrupt);
        }
    }

    private void run() {
        try {
            for (int failures = 0; lease.keepWorking(); ) {
                long startedAt = MonotonicClock.now();
                boolean failed = !attempt();
                failures = failed && MonotonicClock.now() - startedAt < HEALTHY_NANOS ? failures + 1 : failed ? 1 : 0;
                if (failures >= MOST_ATTEMPTS) {
                    lease.release();
                }
                pause(Work.backoff(failed ? failures : MOST_ATTEMPTS - 1));
            }
        } finally {
            host.inbox().post(new Input.Finished(lease.grant()));
        }
    }

    private boolean attempt() {
        try {
            worker.work(lease);
            return true;
        } catch (Throwable error) {
            boolean toldToEnd = !lease.keepWorking()
                    && Throwables.getCausalChain(error).stream()
                            .anyMatch(cause ->
                                    cause instanceof InterruptedException || cause instanceof LeaseLostException);
            if (!toldToEnd) {
                host.failed(lease, "the worker", error, false);
            }
            return false;
        }
    }

    private void pause(Duration duration) {
        try {
            lease.pause(duration);
        } catch (InterruptedException e) {
            // Whether to go on is the lease's to say, and the next attempt starts with a clear flag.
        }
    }
}
