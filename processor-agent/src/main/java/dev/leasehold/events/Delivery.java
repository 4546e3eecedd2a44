package dev.leasehold.events;

import dev.leasehold.agent.Lease;
import dev.leasehold.agent.LeaseLostException;
import dev.leasehold.source.Event;
import dev.leasehold.source.Fetch;
import dev.leasehold.source.Position;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Hands one partition's events to its sink, and decides what a failure means. Used by one thread at a time. */
final class Delivery {
    private static final Logger LOG = LoggerFactory.getLogger(Delivery.class);

    /** The handler failed, and the partition must go back to its first unfinished event. */
    static final class Blocked extends Exception {
        private static final long serialVersionUID = 1L;

        Blocked(String message, Throwable cause) {
            super(message, cause);
        }
    }

    private final Lease lease;
    private final Sink sink;
    private final Progress progress;
    private final Options options;

    private long failingOffset = -1;
    private int attempts;

    /** Up to this offset a batch handler gets one event at a time, to find the one to give up on. */
    private long singlyUntil = -1;

    Delivery(Lease lease, Sink sink, Progress progress, Options options) {
        this.lease = lease;
        this.sink = sink;
        this.progress = progress;
        this.options = options;
    }

    /** Delivers the batch, or as much of it as comes before the lease is asked to end. */
    void deliver(Fetch.Batch batch) throws Exception {
        List<Event> events = batch.events();
        int from = 0;
        do {
            if (!lease.keepWorking()) {
                return;
            }
            boolean singly = from < events.size() && events.get(from).position().offset() <= singlyUntil;
            int to = from + Math.min(events.size() - from, singly ? 1 : progress.room(options.batchSize()));
            Position next =
                    to == events.size() ? batch.next() : events.get(to - 1).position();
            from += attempt(events.subList(from, to), next);
        } while (from < events.size());
        if (lease.keepWorking() && !batch.next().equals(progress.passed())) {
            // The last event was given up on, and entries that are not events follow it.
            attempt(List.of(), batch.next());
        }
    }

    /** Returns how many of the events are now behind us. */
    private int attempt(List<Event> events, Position next) throws Exception {
        try {
            if (!sink.deliver(events, next, progress.begin(events))) {
                return progress.abandon();
            }
            progress.finish(next);
            return events.size();
        } catch (Exception | Error failure) {
            int done = progress.abandon();
            if (events.isEmpty() || !lease.keepWorking() || failure instanceof LeaseLostException) {
                throw failure;
            }
            giveUpOrBlock(events.subList(done, sink.deliversSingly() ? done + 1 : events.size()), failure);
            return done + 1;
        }
    }

    private void giveUpOrBlock(List<Event> suspects, Throwable failure) throws Exception {
        Event first = suspects.get(0);
        Position position = first.position();
        attempts = position.offset() == failingOffset ? attempts + 1 : 1;
        failingOffset = position.offset();
        String what = (suspects.size() == 1 ? "event " : "the batch from event ") + position + " failed "
                + (attempts == 1 ? "once" : attempts + " times") + ": " + failure;
        DeadLetters deadLetters = options.failures().deadLetters();
        if (deadLetters == null || attempts < options.failures().attempts()) {
            throw new Blocked(what, failure);
        }
        if (suspects.size() > 1) {
            singlyUntil = suspects.get(suspects.size() - 1).position().offset();
            failingOffset = -1;
            throw new Blocked(what, failure);
        }
        try {
            deadLetters.accept(first, failure);
        } catch (Exception | Error refusal) {
            throw new Blocked("event " + position + " could not be dead-lettered: " + refusal, refusal);
        }
        LOG.warn("Partition {}: {}; going on without it", lease.name(), what);
        sink.deliver(List.of(), position, done -> {});
        progress.finish(position);
    }
}
