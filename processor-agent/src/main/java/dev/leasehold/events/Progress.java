package dev.leasehold.events;

import static java.util.Objects.requireNonNull;

import dev.leasehold.agent.Lease;
import dev.leasehold.source.Event;
import dev.leasehold.source.Position;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/** How far one lease's work has got, and when that is stored. */
final class Progress {
    private final Lease lease;
    private final Options.Checkpoints policy;
    private final boolean copies;

    /** How many of the events in hand are done. Kept apart so that the handler's thread takes no lock per event. */
    private final AtomicInteger done = new AtomicInteger();

    private List<Event> inHand = List.of();
    private int counted;
    private @Nullable Position passed;
    private @Nullable Position submitted;

    /** After the last event that the handler finished. What was passed since is no event, or was given up on. */
    private @Nullable Position handled;

    private long eventsSinceCheckpoint;
    private long dirtySinceNanos;
    private long movedNanos;

    /** The time of the next event if one is in hand, and otherwise of the last. */
    private @Nullable Instant eventTime;

    Progress(Lease lease, Options.Checkpoints policy, boolean copies) {
        this.lease = lease;
        this.policy = policy;
        this.copies = copies;
    }

    /** Sets where the work begins; completes once the group's checkpoint says so too. */
    synchronized CompletableFuture<Void> startAt(Position position) {
        passed = position;
        handled = position;
        if (checkpoint()
                .filter(stored -> stored.position().equals(position) && stored.copy() == copies)
                .isPresent()) {
            submitted = position;
            return CompletableFuture.completedFuture(null);
        }
        return store(position);
    }

    /** The most events to deliver together, so as not to run past a checkpoint by count. */
    synchronized int room(int batchSize) {
        return policy.manual()
                ? batchSize
                : Math.toIntExact(Math.min(batchSize, Math.max(1, policy.everyEvents() - eventsSinceCheckpoint)));
    }

    synchronized IntConsumer begin(List<Event> events) {
        inHand = events;
        counted = 0;
        done.set(0);
        movedNanos = System.nanoTime();
        return done::lazySet;
    }

    /** All the events in hand are done. */
    synchronized void finish(Position next) {
        done.set(inHand.size());
        abandon();
        moveTo(next);
        if (eventsSinceCheckpoint >= policy.everyEvents()) {
            flush();
        }
    }

    /** Puts the events in hand down, and returns how many of them were done. */
    synchronized int abandon() {
        catchUp();
        inHand = List.of();
        return counted;
    }

    /** Stores the position if time or idleness calls for it. */
    synchronized void tick(long nowNanos) {
        catchUp();
        if (nowNanos - dirtySinceNanos >= policy.every().toNanos()
                || (inHand.isEmpty()
                        && nowNanos - movedNanos >= policy.whenIdle().toNanos())) {
            flush();
        }
    }

    /** Stores the position if it has changed, unless that would pass an event that the handler has yet to checkpoint. */
    @SuppressWarnings("FutureReturnValueIgnored") // It fails only when the lease is gone, and then so is this work.
    synchronized void flush() {
        catchUp();
        if (passed != null && (policy.manual() ? mayMoveOnTo(passed) : !passed.equals(submitted))) {
            store(passed);
        }
    }

    /** Only forwards: a handler that checkpoints the event in its hands is ahead of what has been passed. */
    private boolean mayMoveOnTo(Position position) {
        return submitted != null
                && submitted.hasReached(requireNonNull(handled))
                && submitted.offset() < position.offset();
    }

    /** A position that comes late, as from a callback out of turn, takes nothing back. */
    synchronized CompletableFuture<Void> storeByHand(Position position) {
        return store(submitted != null && submitted.hasReached(position) ? submitted : position);
    }

    private CompletableFuture<Void> store(Position position) {
        submitted = position;
        eventsSinceCheckpoint = 0;
        return lease.checkpoint(text(position));
    }

    /** Whether storing the present position would skip nothing that the handler has yet to checkpoint by hand. */
    synchronized boolean mayMarkFinished() {
        Position end = requireNonNull(handled);
        return !policy.manual()
                || stored().filter(stored -> stored.hasReached(end)).isPresent();
    }

    /** Stores the present position as the end of a sealed partition. */
    synchronized CompletableFuture<Void> markFinished() {
        submitted = requireNonNull(passed);
        return lease.checkpoint(new Checkpoint(submitted, copies, true).toString());
    }

    /** The position after the last finished event, or null before the work has begun. */
    synchronized @Nullable Position passed() {
        catchUp();
        return passed;
    }

    /** The position that is known to be stored, unless the checkpoint is not one. */
    Optional<Position> stored() {
        return checkpoint().map(Checkpoint::position);
    }

    private Optional<Checkpoint> checkpoint() {
        return lease.lastCheckpoint().flatMap(Checkpoint::whole);
    }

    synchronized @Nullable Instant eventTime() {
        catchUp();
        return eventTime;
    }

    /** How long the handler has been busy without finishing anything. */
    synchronized Duration busyFor() {
        catchUp();
        return inHand.isEmpty() ? Duration.ZERO : Duration.ofNanos(System.nanoTime() - movedNanos);
    }

    private void catchUp() {
        if (inHand.isEmpty()) {
            return;
        }
        int now = done.get();
        eventTime = inHand.get(Math.min(now, inHand.size() - 1)).timestamp();
        if (now > counted) {
            eventsSinceCheckpoint += now - counted;
            counted = now;
            handled = inHand.get(now - 1).position();
            moveTo(handled);
        }
    }

    private void moveTo(Position position) {
        movedNanos = System.nanoTime();
        if (Objects.equals(passed, submitted)) {
            dirtySinceNanos = movedNanos;
        }
        passed = position;
    }

    private String text(Position position) {
        return new Checkpoint(position, copies).toString();
    }
}
