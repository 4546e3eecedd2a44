package dev.leasehold.core.protocol;

import static java.util.Objects.requireNonNull;

import dev.leasehold.core.plan.HistoryEntry;
import dev.leasehold.core.plan.Member;
import dev.leasehold.core.plan.Plan;
import dev.leasehold.core.plan.Planner;
import dev.leasehold.core.store.Key;
import dev.leasehold.core.store.Reply;
import dev.leasehold.core.store.Request;
import dev.leasehold.core.store.Stored;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Follows the plan, and replaces it by compare-and-set when this agent knows better. */
final class Planning {
    private final Turn turn;
    private final Exchange exchange;
    private final AgentConfig config;
    private final Consumer<Plan> onPlan;
    private final Watched<Plan> watched;
    private final Errands errands;

    private @Nullable Stored<Plan> current;
    private boolean writing;

    /** Whether the server last showed an older plan than this agent has seen. */
    private boolean serverLags;

    private boolean trimHistory = true;
    private long pollAt = Turn.NEVER;

    Planning(Turn turn, Exchange exchange, AgentConfig config, Errands errands, Consumer<Plan> onPlan) {
        this.turn = turn;
        this.exchange = exchange;
        this.config = config;
        this.errands = errands;
        this.onPlan = onPlan;
        watched = new Watched<>(exchange, Key.PLAN, this::adopt);
    }

    @Nullable
    Plan plan() {
        return current == null ? null : current.value();
    }

    void invalidate() {
        watched.invalidate();
    }

    /** Whether a proposal made now has a chance. */
    boolean isReady() {
        return current != null && watched.isCurrent() && !writing && !serverLags;
    }

    boolean isWriting() {
        return writing;
    }

    /** Whether the plan still lists a member that this agent evicted. */
    boolean owesEviction() {
        return current != null && errands.owesEviction(current.value());
    }

    /** Keeps the plan fresh. A slow poll of its version backs the watch up; returns whether it polled. */
    boolean refresh() {
        watched.refresh();
        if (pollAt == Turn.NEVER) {
            pollAt = turn.now() + config.leaseNanos();
        }
        if (!turn.isDue(pollAt)) {
            return false;
        }
        pollAt = turn.now() + config.leaseNanos();
        exchange.send(new Request.Peek(Key.PLAN), reply -> {
            if (reply instanceof Reply.Version seen
                    && (current == null || serverLags || seen.version() != current.version())) {
                watched.invalidate();
            }
        });
        return true;
    }

    /** Plans for these members, with any errands that are due; {@code onDone} hears whether that plan stands. */
    void propose(List<Member> members, Consumer<Boolean> onDone) {
        Stored<Plan> basis = requireNonNull(current);
        Errands.Batch batch = errands.collect(basis.value(), members);
        Plan next = Planner.plan(basis.value(), batch.input());
        if (next.sameAs(basis.value()) && !batch.mustBeRecorded()) {
            errands.done(batch);
            onDone.accept(true);
            return;
        }
        HistoryEntry entry =
                HistoryEntry.of(basis.value(), next, config.profile().id(), batch.notes(), batch.evicted());
        writing = true;
        exchange.send(Request.Write.replan(basis, next, entry, trimHistory), reply -> {
            writing = false;
            trimHistory = !Request.Write.lacksOldestEntry(reply);
            if (reply instanceof Reply.Written written) {
                errands.done(batch);
                adopt(basis.next(next, written.atMillis()));
            } else {
                watched.invalidate();
            }
            onDone.accept(reply instanceof Reply.Written);
        });
    }

    private void adopt(@Nullable Stored<Plan> seen) {
        serverLags = seen != null && current != null && seen.isOlderThan(current);
        if (seen == null) {
            turn.emit(new Effect.Problem("the group's plan is missing from the store"));
            current = null;
        } else if (current == null || current.isOlderThan(seen)) {
            if (current == null) {
                turn.emit(new Effect.Found(seen.value().settings()));
            }
            current = seen;
            errands.follow(seen.value());
            onPlan.accept(seen.value());
        }
    }
}
