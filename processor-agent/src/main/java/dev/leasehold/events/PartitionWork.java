package dev.leasehold.events;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.requireNonNull;

import dev.leasehold.agent.Lease;
import dev.leasehold.source.Event;
import dev.leasehold.source.Fetch;
import dev.leasehold.source.Position;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The work under one lease. It has no thread: it runs on the shared pool one step at a time, and never two at once.
 * After a failure it drops what it has prefetched, pauses, and reads again from its first unfinished event.
 */
final class PartitionWork implements PartitionContext {
    private static final Logger LOG = LoggerFactory.getLogger(PartitionWork.class);

    private enum Stage {
        /** There is no checkpoint, and the pump has yet to say where to start. */
        UNPLACED,
        OPENING,
        /** For the first checkpoint to be stored, or for the pause after a failure to end. */
        WAITING,
        FLOWING,
        /** The partition is sealed, its last event is handled, and the listener has been told. */
        ENDED,
        STOPPED
    }

    final Inbox inbox;
    final Progress progress;
    private final Lease lease;
    private final Engine engine;
    private final Options options;
    private final Sink sink;
    private final Delivery delivery;

    private Stage stage;
    private boolean scheduled;
    private @Nullable Thread running;
    private volatile @Nullable Position placedAt;
    private volatile @Nullable String error;
    private volatile @Nullable Position failedAt;

    // Only steps touch these.
    private boolean announced;
    private int failures;

    PartitionWork(Lease lease, Engine engine, Function<PartitionContext, Sink> sinks) {
        this.lease = lease;
        this.engine = engine;
        this.options = engine.options;
        this.stage = lease.lastCheckpoint().isPresent() ? Stage.OPENING : Stage.UNPLACED;
        this.inbox = new Inbox(engine.prefetch);
        this.sink = sinks.apply(this);
        this.progress = new Progress(lease, options.checkpoints(), sink.keepsPosition());
        this.delivery = new Delivery(lease, sink, progress, options);
    }

    @Override
    public Lease lease() {
        return lease;
    }

    @Override
    public CompletableFuture<Void> checkpoint(Event event) {
        checkState(
                options.checkpoints().manual(), "build the processor with manualCheckpoints() to checkpoint by hand");
        checkArgument(event.partition() == lease.partition(), "%s is not of partition %s", event, lease.name());
        CompletableFuture<Void> stored = progress.storeByHand(event.position());
        var unused = stored.thenRun(this::markIfFinished);
        return stored;
    }

    /** Why the work is blocked, until it moves on. */
    @Nullable
    String error() {
        boolean withheld = hasEnded() && !progress.mayMarkFinished();
        return withheld
                ? "sealed by a resize, and its keys wait until the handler checkpoints its last event, "
                        + progress.passed() + "; do that in PartitionListener.onClose at the latest"
                : Objects.equals(progress.passed(), failedAt) ? error : null;
    }

    synchronized boolean hasEnded() {
        return stage == Stage.ENDED;
    }

    private void markIfFinished() {
        if (hasEnded() && progress.mayMarkFinished()) {
            var unused = progress.markFinished().thenRun(engine::retireSoon);
        }
    }

    synchronized boolean runsOn(Thread thread) {
        return thread.equals(running);
    }

    synchronized boolean isUnplaced() {
        return stage == Stage.UNPLACED;
    }

    void placeAt(Position start) {
        placedAt = start;
        advance(Stage.UNPLACED, Stage.OPENING);
    }

    /** Takes what the source had at a position. */
    void offer(Position from, Fetch fetch) {
        if (inbox.offer(from, fetch)) {
            if (fetch instanceof Fetch.Gap gap) {
                LOG.error("Partition {} has halted: {}", lease.name(), engine.explain(gap));
            }
            schedule();
        }
    }

    synchronized void schedule() {
        boolean due = stage == Stage.OPENING || (stage == Stage.FLOWING && inbox.hasNews());
        if (due && !scheduled && lease.keepWorking()) {
            scheduled = true;
            engine.execute(this::step);
        }
    }

    /** Takes no more events; optionally interrupts the handler. */
    void stop(boolean interrupt) {
        synchronized (this) {
            stage = Stage.STOPPED;
            if (interrupt && running != null) {
                running.interrupt();
            }
        }
        inbox.close();
    }

    /** After {@link #stop}: waits for the handler to return, then tells the listener. Returns false on a timeout. */
    boolean awaitEnd(Duration timeout) throws InterruptedException {
        long deadline = System.nanoTime() + timeout.toNanos();
        boolean tell;
        synchronized (this) {
            while (running != null) {
                if (deadline - System.nanoTime() <= 0) {
                    return false;
                }
                TimeUnit.NANOSECONDS.timedWait(this, deadline - System.nanoTime());
            }
            tell = announced;
        }
        if (tell) {
            options.listener().onClose(this);
            announced = false;
        }
        return true;
    }

    private void step() {
        Stage began;
        synchronized (this) {
            began = stage;
            running = began == Stage.STOPPED ? null : Thread.currentThread();
        }
        try {
            if (began == Stage.OPENING) {
                open();
            } else if (began == Stage.FLOWING) {
                deliverNext();
            }
        } catch (Exception | Error failure) {
            block(failure);
        } finally {
            synchronized (this) {
                running = null;
                scheduled = false;
                notifyAll();
                schedule();
            }
        }
    }

    private void open() throws Exception {
        Position passed = progress.passed();
        Position from = sink.resume(passed != null ? new Checkpoint(passed, true) : firstCheckpoint());
        if (!announced) {
            options.listener().onOpen(this);
            announced = true;
        }
        if (passed == null || !from.equals(passed)) {
            error = null;
            advance(Stage.OPENING, Stage.WAITING);
            // No event is handled before its start is stored: "latest" would otherwise be judged anew after a crash.
            var unused = progress.startAt(from).thenRun(() -> flow(Stage.WAITING, from));
        } else {
            flow(Stage.OPENING, from);
        }
    }

    private Checkpoint firstCheckpoint() {
        Optional<String> stored = lease.lastCheckpoint();
        if (stored.isEmpty()) {
            return new Checkpoint(requireNonNull(placedAt), true);
        }
        return Checkpoint.whole(stored.get()).orElseGet(() -> {
            // An operator's reset, made without access to the source.
            int partition = lease.partition();
            Target target = Target.parse(stored.get());
            return new Checkpoint(target.resolve(engine.source, partition, engine.source.bounds(partition)), false);
        });
    }

    private synchronized void flow(Stage expected, Position from) {
        if (stage == expected) {
            stage = Stage.FLOWING;
            inbox.open(from);
        }
    }

    private void deliverNext() throws Exception {
        Fetch.Batch batch = inbox.take(options.batchSize());
        if (batch != null) {
            try {
                delivery.deliver(batch);
            } finally {
                inbox.free(batch.bytes());
            }
        }
        // A lease that is ending may have cut the last batch short.
        if (inbox.isExhausted() && lease.keepWorking()) {
            end();
        }
    }

    /** The listener comes first: what it flushes must precede the next generation's events. */
    private void end() {
        options.listener().onClose(this);
        announced = false;
        error = null;
        advance(Stage.FLOWING, Stage.ENDED);
        markIfFinished();
        // Connecting and making the next generation's records need not wait for the mark.
        engine.retireSoon();
    }

    private void block(Throwable failure) {
        inbox.close();
        if (!lease.keepWorking()) {
            LOG.debug("Partition {} failed as its lease was ending", lease.name(), failure);
            return;
        }
        Position at = progress.passed();
        failures = Objects.equals(at, failedAt) ? failures + 1 : 1;
        failedAt = at;
        boolean handlers = failure instanceof Delivery.Blocked;
        error = handlers ? failure.getMessage() : failure.toString();
        if (Integer.bitCount(failures) == 1) {
            LOG.warn(
                    "Partition {} is blocked and will be retried: {}",
                    lease.name(),
                    error,
                    failures > 1 ? null : handlers ? failure.getCause() : failure);
        }
        synchronized (this) {
            stage = stage == Stage.STOPPED ? stage : Stage.WAITING;
        }
        engine.later(options.failures().pauseAfter(failures), () -> advance(Stage.WAITING, Stage.OPENING));
    }

    private synchronized void advance(Stage expected, Stage next) {
        if (stage == expected) {
            stage = next;
            schedule();
        }
    }
}
