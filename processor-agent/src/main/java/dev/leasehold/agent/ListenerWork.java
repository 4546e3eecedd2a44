package dev.leasehold.agent;

import dev.leasehold.core.model.WorkStatus;
import dev.leasehold.core.protocol.Input;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Makes a {@link LeaseListener}'s calls for one lease, one at a time and in order, on the callback pool. */
final class ListenerWork implements Work {
    private enum Call {
        ACQUIRED("onAcquired", LeaseListener::onAcquired),
        RELEASING("onReleasing", LeaseListener::onReleasing),
        LOST("onLost", LeaseListener::onLost);

        final String method;

        @SuppressWarnings("ImmutableEnumChecker") // A method reference holds no state.
        final BiConsumer<LeaseListener, Lease> action;

        Call(String method, BiConsumer<LeaseListener, Lease> action) {
            this.method = method;
            this.action = action;
        }
    }

    private final LeaseListener listener;
    private final AgentLease lease;
    private final Host host;

    // All below are guarded by this.
    private @Nullable Call last;
    private int failures;
    private @Nullable Thread caller;
    private boolean draining;
    private boolean backingOff;
    private boolean stopping;
    private boolean lost;
    private boolean finished;

    private ListenerWork(LeaseListener listener, AgentLease lease, Host host) {
        this.listener = listener;
        this.lease = lease;
        this.host = host;
    }

    static Factory of(LeaseListener listener) {
        return (lease, host) -> new ListenerWork(listener, lease, host);
    }

    @Override
    public synchronized void start() {
        drainSoon();
    }

    @Override
    public synchronized void stop() {
        stopping = true;
        drainSoon();
    }

    @Override
    public synchronized void lose() {
        lost = true;
        if (caller != null) {
            host.callbacks().execute(this::interruptUnlessTold);
        }
        drainSoon();
    }

    private synchronized void interruptUnlessTold() {
        if (caller != null && last != Call.LOST) {
            caller.interrupt();
        }
    }

    private void drainSoon() {
        if (!draining && !finished) {
            draining = true;
            host.callbacks().execute(this::drain);
        }
    }

    private void drain() {
        for (Call call = next(); call != null; call = next()) {
            Throwable error = null;
            try {
                call.action.accept(listener, lease);
            } catch (Throwable thrown) {
                error = thrown;
            }
            int failed = returned(error != null);
            if (error != null) {
                host.failed(lease, call.method, error, call == Call.ACQUIRED);
            } else if (failed > 0 && call == Call.ACQUIRED) {
                lease.report(WorkStatus.UNKNOWN);
            }
        }
    }

    /** The call to make now. If there is none the drain is over, and perhaps the work. */
    private synchronized @Nullable Call next() {
        Call due = lost ? Call.LOST : stopping ? Call.RELEASING : Call.ACQUIRED;
        boolean mayRetry = failures > 0 && failures < MOST_ATTEMPTS;
        // A listener that never heard of the lease need not hear of its end.
        boolean fresh = due != last && (last != null || due == Call.ACQUIRED);
        if (fresh || (mayRetry && !backingOff)) {
            failures = fresh ? 0 : failures;
            backingOff = false;
            last = due;
            caller = Thread.currentThread();
            return due;
        }
        draining = false;
        if (due != Call.ACQUIRED && !mayRetry) {
            finished = true;
            host.inbox().postQuietly(new Input.Finished(lease.grant()));
        }
        return null;
    }

    /** Returns how many attempts of this call had failed before. */
    private synchronized int returned(boolean failed) {
        caller = null;
        Thread.interrupted(); // An interrupt was meant for this call, not for the next.
        int before = failures;
        failures = failed ? failures + 1 : 0;
        if (failures >= MOST_ATTEMPTS) {
            lease.release();
        } else if (failed) {
            backingOff = true;
            CompletableFuture.delayedExecutor(Work.backoff(failures).toMillis(), TimeUnit.MILLISECONDS, Runnable::run)
                    .execute(this::retry);
        }
        return before;
    }

    private synchronized void retry() {
        backingOff = false;
        drainSoon();
    }
}
