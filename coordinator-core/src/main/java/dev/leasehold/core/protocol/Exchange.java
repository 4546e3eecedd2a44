package dev.leasehold.core.protocol;

import dev.leasehold.core.model.LeaseholdException;
import dev.leasehold.core.store.Reply;
import dev.leasehold.core.store.Request;
import java.util.ArrayDeque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.function.Consumer;

/** Matches replies to requests, and gives up on a server that has gone silent. */
final class Exchange {
    /** A first connection may have to load classes and shake hands, and has no lease to save. */
    private static final long FIRST_PATIENCE = Turn.millis(2_000);

    private record Pending(long sentAt, Consumer<Reply> handler) {}

    private record Postponed(long until, Consumer<Reply> handler, String cause) {}

    private final Turn turn;
    private final AgentConfig config;
    private final Consumer<LeaseholdException> onFailure;
    private final Map<Long, Pending> pending = new LinkedHashMap<>();
    private final Queue<Postponed> postponed = new ArrayDeque<>();
    private long nextId;
    private long heardAt;
    private long answeredAt;
    private long patience;

    Exchange(Turn turn, AgentConfig config, Consumer<LeaseholdException> onFailure) {
        this.turn = turn;
        this.config = config;
        this.onFailure = onFailure;
        patience = Math.max(FIRST_PATIENCE, config.patienceNanos());
    }

    /** The handler is called exactly once, in a later step, and never with {@link Reply.Failed}. */
    void send(Request request, Consumer<Reply> handler) {
        pending.put(nextId, new Pending(turn.now(), handler));
        turn.emit(new Effect.Send(nextId++, request));
    }

    /** When the store last answered anything. */
    long answeredAt() {
        return answeredAt;
    }

    void deliver(long id, Reply reply) {
        if (!pending.isEmpty() && pending.keySet().iterator().next() == id) {
            heardAt = turn.now();
        }
        Pending request = pending.remove(id);
        if (request == null) {
            return;
        }
        if (reply instanceof Reply.Failed failed) {
            // An operator may yet repair it, so the sender tries again, but not at once.
            onFailure.accept(failed.error());
            postponed.add(new Postponed(
                    turn.now() + config.renewalIntervalNanos(),
                    request.handler(),
                    failed.error().getMessage()));
            return;
        }
        answeredAt = reply instanceof Reply.Lost ? answeredAt : turn.now();
        if (reply instanceof Reply.Written || reply instanceof Reply.Joined) {
            patience = config.patienceNanos();
        }
        request.handler().accept(reply);
    }

    /** Runs before the senders' own turn, so that they can try again in the same step. Returns whether it gave up. */
    boolean expire() {
        while (!postponed.isEmpty() && turn.now() >= postponed.element().until()) {
            Postponed request = postponed.remove();
            request.handler().accept(new Reply.Lost(request.cause()));
        }
        if (turn.now() < giveUpAt()) {
            return false;
        }
        turn.emit(new Effect.Reconnect());
        // Doubling lets an agent with a short lease get through to a store that is merely slow.
        patience = Math.min(2 * patience, Math.max(2 * FIRST_PATIENCE, config.patienceNanos()));
        List<Pending> lost = List.copyOf(pending.values());
        pending.clear();
        lost.forEach(request -> request.handler().accept(new Reply.Lost("the store did not answer in time")));
        return true;
    }

    /** Runs after the senders' turn. */
    void scheduleExpiry() {
        turn.wakeBy(
                postponed.isEmpty()
                        ? giveUpAt()
                        : Math.min(giveUpAt(), postponed.element().until()));
    }

    /** A server that is working its way through the queue is busy rather than gone, and gets longer. */
    private long giveUpAt() {
        if (pending.isEmpty()) {
            return Turn.NEVER;
        }
        long oldest = pending.values().iterator().next().sentAt();
        return Math.min(Math.max(oldest, heardAt) + patience, oldest + 3 * patience);
    }
}
