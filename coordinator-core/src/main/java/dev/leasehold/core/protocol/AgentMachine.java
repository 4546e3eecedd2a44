package dev.leasehold.core.protocol;

import com.google.common.collect.Lists;
import dev.leasehold.core.model.Incarnation;
import dev.leasehold.core.model.LeaseholdException;
import dev.leasehold.core.plan.Member;
import dev.leasehold.core.plan.Plan;
import dev.leasehold.core.store.Key;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One agent's state machine: observations and the time go in, effects come out.
 *
 * <p>The caller steps it from one thread at a time, whenever there is an input and no later than the last output's
 * {@code wakeAt}. It must read a monotonic, non-negative clock <em>after</em> collecting the inputs and <em>before</em>
 * carrying out the effects: an evictor's wait then starts no earlier than what it saw, and a renewal's validity no
 * later than what it wrote.
 */
public final class AgentMachine {
    /**
     * What a step asks for.
     *
     * @param wakeAt when to step again at the latest, or {@link Long#MAX_VALUE}
     */
    public record Output(List<Effect> effects, long wakeAt) {}

    private final Turn turn = new Turn();
    private final Exchange exchange;
    private final Membership membership;
    private final Errands errands;
    private final Planning planning;
    private final Census census;
    private final Eviction eviction;
    private final Sweeper sweeper;
    private final Leases leases;
    private final Holdings holdings;

    private @Nullable Farewell farewell;
    private @Nullable LeaseholdException fatal;
    private @Nullable Incarnation followedAs;
    private Effect.@Nullable Enter phase;
    private boolean standsBy;
    private boolean wasActive;
    private boolean halted;

    @SuppressWarnings("NullAway") // The parts call back only from a step, when all of them exist.
    public AgentMachine(AgentConfig config) {
        Slots slots = new Slots(turn);
        exchange = new Exchange(turn, config, this::refused);
        membership = new Membership(turn, exchange, config, this::fail);
        errands = new Errands(turn, config.profile().id());
        planning = new Planning(turn, exchange, config, errands, this::follow);
        census = new Census(turn, exchange, config, membership, planning, this::fail);
        eviction = new Eviction(turn, exchange, membership, this::departed);
        sweeper = new Sweeper(turn, exchange, config);
        leases = new Leases(turn, slots, errands, config);
        holdings = new Holdings(turn, exchange, config, membership, slots, leases);
    }

    /** Takes in the inputs, in order, at the time {@code now} in nanoseconds. */
    public Output step(long now, List<Input> inputs) {
        turn.begin(now);
        if (halted) {
            return turn.end();
        }
        holdings.checkTenure();
        for (Input input : inputs) {
            take(input);
            holdings.checkTenure();
        }
        if (exchange.expire()) {
            disconnected();
        }
        advance();
        exchange.scheduleExpiry();
        return turn.end();
    }

    private void take(Input input) {
        if (input instanceof Input.Replied replied) {
            exchange.deliver(replied.id(), replied.reply());
        } else if (input instanceof Input.Changed changed) {
            changed(changed.key());
        } else if (input instanceof Input.Disconnected) {
            disconnected();
        } else if (input instanceof Input.Decided decided) {
            holdings.decided(decided.decision());
        } else if (input instanceof Input.Checkpoint checkpoint) {
            leases.checkpoint(checkpoint);
        } else if (input instanceof Input.Report report) {
            leases.report(report);
        } else if (input instanceof Input.Release release) {
            leases.giveUp(release.grant());
        } else if (input instanceof Input.Finished finished) {
            leases.finished(finished.grant());
        } else if (input instanceof Input.Close close) {
            close(close.timeout());
        }
    }

    /** The order is that of the requests: the renewal first, then what a rebalance is waiting for. */
    private void advance() {
        Plan plan = planning.plan();
        if (plan != null && !Objects.equals(followedAs, membership.self())) {
            follow(plan);
        }
        membership.advance();
        if (planning.refresh()) {
            poll(plan);
        }
        holdings.advance();
        membership.advance();
        if (farewell != null && farewell.advance()) {
            membership.retire();
            holdings.checkTenure();
            halted = true;
            turn.emit(new Effect.Halt(fatal));
            return;
        }
        if (farewell == null || (farewell.lingers() && census.seat() >= 0)) {
            census.advance();
            eviction.advance();
            if (census.seat() == 0) {
                sweeper.advance();
            }
        }
        runErrands();
        announcePhase();
    }

    /** Backs up the watches, and restores a neighbour that a stale read showed missing. */
    private void poll(@Nullable Plan plan) {
        census.invalidate();
        holdings.invalidate();
        if (plan != null) {
            eviction.follow(plan);
        }
    }

    private void runErrands() {
        Plan plan = planning.plan();
        int seat = census.seat();
        if (plan != null
                && seat >= 0
                && membership.tenure() != null
                && planning.isReady()
                && errands.isDue(plan, seat == 0 ? 0 : census.stepInNanos(seat))) {
            planning.propose(plan.living(), stands -> {});
        }
    }

    private void follow(Plan plan) {
        followedAs = membership.self();
        int seat = plan.seatOf(followedAs);
        standsBy = seat >= 0 && plan.standsBy(plan.members().get(seat));
        if (standsBy) {
            // The older twin may be this agent's own, left by a join whose reply was lost.
            membership.buryGhosts(Lists.transform(plan.living(), Member::incarnation));
        }
        holdings.follow(plan);
        census.follow(plan);
        eviction.follow(plan);
    }

    private void changed(Key<?> key) {
        if (key.equals(Key.PLAN)) {
            planning.invalidate();
        } else if (key.equals(Key.Folder.MEMBERS)) {
            census.invalidate();
        } else if (key instanceof Key.OfMember member) {
            eviction.changed(member.incarnation());
        }
        holdings.changed(key);
    }

    private void disconnected() {
        membership.disconnected();
        planning.invalidate();
        census.invalidate();
        eviction.disconnected();
        holdings.invalidate();
    }

    private void departed(Incarnation member, boolean evictedHere) {
        if (evictedHere) {
            errands.evicted(member);
        }
        census.departed(evictedHere);
    }

    private void close(Duration timeout) {
        holdings.close(timeout);
        if (farewell == null) {
            farewell = new Farewell(turn, exchange, membership, planning, holdings, leases);
        }
    }

    /** At the start a refusal is a mistake in the set-up; later it is a fault that an operator may repair. */
    private void refused(LeaseholdException error) {
        if (wasActive) {
            turn.emit(new Effect.Problem(error.getMessage()));
        } else {
            fail(error);
        }
    }

    private void fail(LeaseholdException error) {
        if (farewell == null) {
            fatal = error;
            membership.retire();
            close(Duration.ZERO);
        }
    }

    private void announcePhase() {
        Effect.Enter next;
        if (farewell != null) {
            next = new Effect.Enter(Effect.Phase.CLOSING, "handing its partitions over");
        } else if (membership.tenure() == null) {
            next = new Effect.Enter(Effect.Phase.CONNECTING, membership.trouble());
        } else if (census.seat() < 0) {
            next = new Effect.Enter(Effect.Phase.CONNECTING, "waiting for a plan that includes it");
        } else if (standsBy) {
            next = new Effect.Enter(
                    Effect.Phase.STANDBY, "an older agent has the same id; this one takes over when it ends");
        } else {
            next = new Effect.Enter(Effect.Phase.ACTIVE, "renewing its leases");
        }
        wasActive |= census.seat() >= 0;
        if (!next.equals(phase)) {
            phase = next;
            turn.emit(next);
        }
    }
}
