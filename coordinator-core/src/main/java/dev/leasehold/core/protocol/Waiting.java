package dev.leasehold.core.protocol;

import dev.leasehold.core.model.Incarnation;
import dev.leasehold.core.model.MemberState;
import dev.leasehold.core.store.Key;
import java.util.LinkedHashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The records that this agent wants but cannot claim yet. A bell says when to read them again; a poll backs it up. */
final class Waiting {
    private static final long FIRST_POLL = Turn.millis(50);
    private static final long SLOWEST_POLL = Turn.millis(1_000);

    private final Turn turn;
    private final Exchange exchange;
    private final Slots slots;
    private final Membership membership;
    private final AgentConfig config;
    private final Set<Slot> waiting = new LinkedHashSet<>();
    private @Nullable Watched<Key.Mark> bell;
    private long watchedAt;
    private boolean changed;
    private long pollInterval = FIRST_POLL;
    private long pollAt = Turn.NEVER;

    Waiting(Turn turn, Exchange exchange, Slots slots, Membership membership, AgentConfig config) {
        this.turn = turn;
        this.exchange = exchange;
        this.slots = slots;
        this.membership = membership;
        this.config = config;
    }

    void set(Slot slot, boolean waits) {
        if (!waits) {
            changed |= waiting.remove(slot);
        } else if (waiting.add(slot)) {
            changed = true;
            // Read before the present watch was set, it may have missed its ring. A paced agent's ring is yet to come.
            slot.unsure |=
                    bell != null && slot.readAt < watchedAt && !config.profile().paced();
        }
    }

    /** The bell rang, or its watch cannot be trusted. */
    void invalidate() {
        bell = null;
    }

    /** Has the records read again when there is reason to; returns whether it did. */
    boolean advance() {
        if (changed && config.profile().paced()) {
            membership.ask(waiting.stream()
                    .limit(MemberState.MOST_ASKS)
                    .map(slot -> slot.partition)
                    .toList());
        }
        changed = false;
        Incarnation self = membership.self();
        if (waiting.isEmpty() || self == null) {
            pollInterval = FIRST_POLL;
            pollAt = Turn.NEVER;
            return false;
        }
        if (bell == null) {
            bell = new Watched<>(exchange, Key.Bell.of(self), stored -> {});
        }
        // The watch is sent before the reads, so a release is either read or rung.
        boolean again = bell.refresh();
        watchedAt = again ? turn.now() : watchedAt;
        if (turn.now() >= pollAt) {
            pollInterval = Math.min(2 * pollInterval, Math.min(SLOWEST_POLL, config.renewalIntervalNanos()));
            again = true;
        }
        if (again || pollAt == Turn.NEVER) {
            pollAt = turn.now() + pollInterval;
        }
        turn.wakeBy(pollAt);
        if (again) {
            for (Slot slot : waiting) {
                slot.unsure = true;
                slots.touch(slot);
            }
        }
        return again;
    }
}
