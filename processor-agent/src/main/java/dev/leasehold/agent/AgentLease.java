package dev.leasehold.agent;

import static java.util.Objects.requireNonNull;

import dev.leasehold.core.model.Limits;
import dev.leasehold.core.model.WorkStatus;
import dev.leasehold.core.protocol.Grant;
import dev.leasehold.core.protocol.Input;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A {@link Grant} as users see it, with their positions that wait to be stored. */
final class AgentLease implements Lease {
    private record Waiter(long ticket, CompletableFuture<Void> stored) {}

    private final Grant grant;
    private final Inbox inbox;
    private final Executor completions;
    private final CountDownLatch stopped = new CountDownLatch(1);
    private final AtomicBoolean released = new AtomicBoolean();
    private volatile @Nullable String lastCheckpoint;

    // All below are guarded by the lock, which is private so that users cannot hold the loop up with it.
    private final Object lock = new Object();
    private final Deque<Waiter> waiters = new ArrayDeque<>(2);
    private @Nullable String unsent;
    private WorkStatus reported = WorkStatus.UNKNOWN;
    private boolean reportWaits;
    private long tickets;
    private boolean dismissed;

    AgentLease(Grant grant, Inbox inbox, Executor completions) {
        this.grant = grant;
        this.inbox = inbox;
        this.completions = completions;
        lastCheckpoint = grant.claimed().checkpoint();
    }

    @Override
    public int partition() {
        return grant.partition();
    }

    @Override
    public String name() {
        String name = grant.claimed().name();
        return name != null ? name : Integer.toString(partition());
    }

    @Override
    public long fencingToken() {
        return grant.claimed().token();
    }

    @Override
    public boolean isValid() {
        return grant.isValidAt(MonotonicClock.now());
    }

    @Override
    public boolean keepWorking() {
        return !grant.isStopping() && isValid();
    }

    @Override
    public boolean pause(Duration duration) throws InterruptedException {
        return keepWorking()
                && !stopped.await(TimeUnit.NANOSECONDS.convert(duration), TimeUnit.NANOSECONDS)
                && keepWorking();
    }

    @Override
    public Optional<String> lastCheckpoint() {
        return Optional.ofNullable(lastCheckpoint);
    }

    @Override
    public CompletableFuture<Void> checkpoint(String position) {
        Limits.checkCheckpoint(position);
        synchronized (lock) {
            if (dismissed || !isValid()) {
                return CompletableFuture.failedFuture(new LeaseLostException(this));
            }
            // Positions that the loop has not come to yet share one ticket, so that a fast caller piles nothing up.
            boolean first = unsent == null;
            unsent = position;
            if (first) {
                waiters.add(new Waiter(++tickets, new CompletableFuture<>()));
                inbox.post(this::takeUnsent);
            }
            // Not copy(), which would wrap the failure in a CompletionException.
            CompletableFuture<Void> own = new CompletableFuture<>();
            var unused = waiters.getLast()
                    .stored()
                    .handle((none, failure) ->
                            failure == null ? own.complete(null) : own.completeExceptionally(failure));
            return own;
        }
    }

    @Override
    public void report(WorkStatus status) {
        requireNonNull(status);
        synchronized (lock) {
            reported = status;
            // As with positions, only the latest waits for the loop.
            if (!reportWaits) {
                reportWaits = true;
                inbox.post(this::takeReport);
            }
        }
    }

    /** Takes a report back, unless another has followed it. */
    void withdraw(WorkStatus status) {
        synchronized (lock) {
            if (status.equals(reported)) {
                report(WorkStatus.UNKNOWN);
            }
        }
    }

    @Override
    public void release() {
        if (keepWorking() && !released.getAndSet(true)) {
            inbox.post(new Input.Release(grant));
        }
    }

    Grant grant() {
        return grant;
    }

    /** Wakes the work from its pauses. */
    void signalStop() {
        stopped.countDown();
    }

    void acknowledge(long ticket, String position) {
        lastCheckpoint = position;
        settle(ticket, stored -> stored.complete(null));
    }

    void dismiss() {
        synchronized (lock) {
            dismissed = true;
        }
        settle(Long.MAX_VALUE, stored -> stored.completeExceptionally(new LeaseLostException(this)));
    }

    private void settle(long upToTicket, Consumer<CompletableFuture<Void>> outcome) {
        List<Waiter> settled = new ArrayList<>();
        synchronized (lock) {
            while (!waiters.isEmpty() && waiters.getFirst().ticket() <= upToTicket) {
                settled.add(waiters.removeFirst());
            }
        }
        if (!settled.isEmpty()) {
            completions.execute(() -> settled.forEach(waiter -> outcome.accept(waiter.stored())));
        }
    }

    private Input takeReport() {
        synchronized (lock) {
            reportWaits = false;
            return new Input.Report(grant, reported);
        }
    }

    private Input takeUnsent() {
        synchronized (lock) {
            Input input = new Input.Checkpoint(grant, tickets, requireNonNull(unsent));
            unsent = null;
            return input;
        }
    }

    @Override
    public String toString() {
        return "lease on partition " + name() + " with token " + fencingToken();
    }
}
