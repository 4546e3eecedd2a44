package dev.leasehold.agent;

import com.google.common.base.Throwables;
import dev.leasehold.core.model.WorkStatus;
import dev.leasehold.core.protocol.Input;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Runs a {@link Worker} on a thread of its own, and starts it again when it ends too soon. */
final class WorkerWork implements Work {
    /** A failure after working this long is not part of a streak. */
    private static final long HEALTHY_NANOS = TimeUnit.SECONDS.toNanos(30);

    private final Worker worker;
    private final Duration interruptAfter;
    private final Duration recoveredAfter;
    private final AgentLease lease;
    private final Host host;
    private final Thread thread;
    private final CompletableFuture<Boolean> ended = new CompletableFuture<>();

    /** What operators were last told of a failure. Only the thread touches it. */
    private @Nullable WorkStatus failure;

    private WorkerWork(Worker worker, Duration interruptAfter, Duration recoveredAfter, AgentLease lease, Host host) {
        this.recoveredAfter = recoveredAfter;
        this.worker = worker;
        this.interruptAfter = interruptAfter;
        this.lease = lease;
        this.host = host;
        thread = new UserThread(
                host.inbox(), "leasehold-" + host.agentId() + "-partition-" + lease.partition(), this::run);
    }

    /** A failure is shown until the worker has run for {@code recoveredAfter} without another. */
    static Factory of(Worker worker, Duration interruptAfter, Duration recoveredAfter) {
        return (lease, host) -> new WorkerWork(worker, interruptAfter, recoveredAfter, lease, host);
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
                finish();
            }
        });
    }

    @Override
    public void stop() {
        // A timer that the work's end cancels, so that a long one does not keep it in memory.
        var unused = ended.completeOnTimeout(false, interruptAfter.toNanos(), TimeUnit.NANOSECONDS)
                .thenAccept(inTime -> {
                    if (!inTime) {
                        interrupt();
                    }
                });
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
            finish();
        }
    }

    private void finish() {
        ended.complete(true);
        host.inbox().post(new Input.Finished(lease.grant()));
    }

    private boolean attempt() {
        CompletableFuture<Void> recovered = new CompletableFuture<>();
        WorkStatus shown = failure;
        if (shown != null) {
            var unused = recovered
                    .completeOnTimeout(null, recoveredAfter.toNanos(), TimeUnit.NANOSECONDS)
                    .thenRun(() -> lease.withdraw(shown));
        }
        try {
            worker.work(lease);
            recovered.complete(null);
            failure = null;
            return true;
        } catch (Throwable error) {
            recovered.cancel(false);
            boolean toldToEnd = !lease.keepWorking()
                    && Throwables.getCausalChain(error).stream()
                            .anyMatch(cause ->
                                    cause instanceof InterruptedException || cause instanceof LeaseLostException);
            if (!toldToEnd) {
                failure = host.failed(lease, "the worker", error, false);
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
