package dev.leasehold.core.protocol;

import static java.util.Objects.requireNonNull;

import dev.leasehold.core.model.Cause;
import dev.leasehold.core.model.Ending;
import dev.leasehold.core.model.Incarnation;
import dev.leasehold.core.model.PartitionRecord;
import dev.leasehold.core.model.PartitionSet;
import dev.leasehold.core.model.Profile;
import dev.leasehold.core.plan.Member;
import dev.leasehold.core.plan.Plan;
import dev.leasehold.core.store.Key;
import dev.leasehold.core.strategy.LoadBalancingStrategy;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Makes what this agent owns follow the plan: decides, partition by partition, to claim, release or store. */
final class Holdings implements RecordWrites.Decider {
    private final Turn turn;
    private final Membership membership;
    private final Profile profile;
    private final Slots slots;
    private final Leases leases;
    private final RecordReads reads;
    private final RecordWrites writes;
    private final Departures departures;
    private final Cycles cycles;
    private final Asks asks;
    private final Waiting waiting;
    private final Latecomers latecomers;

    /** Claims that wait for a lease to end, because the agent is at its maximum, or for a plan with the latecomers. */
    private final Set<Slot> heldBack = new LinkedHashSet<>();

    private @Nullable Plan plan;
    private @Nullable Tenure tenure;
    private int share;
    private boolean closing;

    Holdings(Turn turn, Exchange exchange, AgentConfig config, Membership membership, Slots slots, Leases leases) {
        this.turn = turn;
        this.membership = membership;
        this.slots = slots;
        this.leases = leases;
        profile = config.profile();
        latecomers = new Latecomers(turn, config);
        reads = new RecordReads(turn, exchange, membership, slots, leases);
        writes = new RecordWrites(turn, exchange, membership, slots, leases, latecomers, this);
        departures = new Departures(turn, exchange);
        cycles = new Cycles(turn, slots);
        asks = new Asks(exchange, slots);
        waiting = new Waiting(turn, exchange, slots, membership, config);
    }

    void follow(Plan next) {
        plan = next;
        PartitionSet mine = next.shareOf(membership.self());
        share = mine.size();
        if (next.seatOf(membership.self()) >= 0) {
            latecomers.follow(next);
        }
        asks.clear();
        departures.retainOwnersOf(slots.all());
        departures.repeat();
        mine.stream().forEach(slots::open);
        for (Slot slot : slots.all()) {
            slot.planned = mine.contains(slot.partition);
            slot.picked &= slot.planned;
            if (slot.lease == null || !slot.planned) {
                // The old owner may have released it to whomever an older plan named, and rung that one's bell.
                slot.unsure |= slot.lease == null && !slot.mayNameMe && (slot.record == null || slot.owner() != null);
                slots.touch(slot);
            }
        }
    }

    void changed(Key<?> key) {
        if (key instanceof Key.OfMember member) {
            asks.changed(member.incarnation());
        } else if (key instanceof Key.Bell) {
            waiting.invalidate();
        }
    }

    /** The watches cannot be trusted. */
    void invalidate() {
        asks.invalidate();
        waiting.invalidate();
    }

    void decided(LoadBalancingStrategy.Decision decision) {
        cycles.decided(decision);
    }

    void close(Duration timeout) {
        closing = true;
        leases.stopAll(timeout);
        slots.all().forEach(slots::touch);
    }

    /** Whether nothing would be lost by retiring now: every last position is stored, and every release at least sent. */
    boolean isWoundUp() {
        return leases.held() == 0
                && !writes.hasUnsentWrites()
                && slots.all().stream().allMatch(slot -> slot.position == null);
    }

    /** Ends every lease if the tenure that it belongs to is over. */
    void checkTenure() {
        Tenure current = membership.tenure();
        if (!Objects.equals(current, tenure)) {
            for (Slot slot : slots.all()) {
                leases.lose(slot, Ending.LAPSED, "this agent could not renew its membership in time");
                slots.touch(slot);
            }
            tenure = current;
        }
    }

    void advance() {
        if (departures.conclude()) {
            slots.all().stream().filter(slot -> slot.lease == null).forEach(slots::touch);
        }
        if (mayClaim()) {
            heldBack.forEach(slots::touch);
            heldBack.clear();
        }
        slots.drain(this::consider);
        if (waiting.advance()) {
            departures.repeat();
            slots.drain(this::consider);
        }
        writes.flush();
        reads.flush();
        if (tenure != null) {
            cycles.advance(share, leases.held(), this::isClaimable);
        }
        departures.advance();
        asks.advance();
    }

    private void consider(Slot slot) {
        leases.enforceDeadline(slot);
        if (slot.lease != null && !slot.planned && asks.isWanted(slot.partition, targetOf(slot))) {
            leases.askToStop(slot);
        }
        boolean wanted = wants(slot);
        boolean claimable = wanted && isClaimable(slot);
        cycles.offer(slot, wanted && !slot.picked && slot.record != null);
        waiting.set(slot, slot.missing ? wanted || slot.mayNameMe : wanted && slot.picked && !claimable);
        if (slot.busy) {
            return;
        }
        if (claimable && !mayClaim()) {
            heldBack.add(slot);
        }
        if (!slot.planned && !slot.mayNameMe && slot.work == null) {
            leases.dismiss(slot);
            slots.forget(slot);
        } else if (slot.unsure) {
            if (wanted || slot.mayNameMe) {
                reads.read(slot);
            }
        } else if (changeFor(slot) != null) {
            writes.write(slot);
        } else if (wanted && !claimable) {
            inquireAfterOwner(slot);
        }
    }

    @Override
    public boolean wants(Slot slot) {
        return slot.planned && !closing && slot.work == null && turn.now() >= slot.restUntil;
    }

    @Override
    public RecordWrites.@Nullable Change changeFor(Slot slot) {
        if (slot.record == null) {
            return null;
        }
        PartitionRecord record = slot.record.value();
        Incarnation self = membership.self();
        if (slot.lease != null) {
            boolean news = slot.position != null || slot.status != null;
            return news ? new RecordWrites.Change(withProgress(slot, record), null, null) : null;
        }
        PartitionRecord vacated = record.vacated(record.names(self) ? slot.ending : Ending.ABANDONED);
        boolean ready = slot.picked && slot.author == null && wants(slot) && isClaimable(slot);
        if (ready && mayClaim() && tenure != null && self != null) {
            Cause cause = requireNonNull(plan).causeOf(slot.partition);
            return new RecordWrites.Change(
                    vacated.claimedBy(new PartitionRecord.Owner(self, profile.id()), cause), tenure, null);
        }
        if (!slot.mayNameMe) {
            return null;
        }
        // Also when a claim's fate is unknown: moving the version is what keeps it from landing later.
        Member target = slot.planned ? null : targetOf(slot);
        return new RecordWrites.Change(withProgress(slot, vacated), null, target == null ? null : target.incarnation());
    }

    /** The plan keeps a share within the maximum, but leases that it has taken away may still be ending. */
    private boolean mayClaim() {
        return leases.held() + writes.claimsInFlight() < profile.maxPartitions() && !latecomers.areAwaited();
    }

    /** Nobody takes a partition from a live owner. */
    private boolean isClaimable(Slot slot) {
        Incarnation owner = slot.owner();
        return slot.record != null && (owner == null || owner.equals(membership.self()) || departures.isGone(owner));
    }

    private void inquireAfterOwner(Slot slot) {
        Incarnation owner = slot.owner();
        if (owner != null && !requireNonNull(plan).listsAsLiving(owner)) {
            departures.inquire(owner, slot.partition);
        }
    }

    private @Nullable Member targetOf(Slot slot) {
        return plan == null ? null : plan.targetOf(slot.partition);
    }

    private static PartitionRecord withProgress(Slot slot, PartitionRecord record) {
        return record.withProgress(
                slot.position == null ? record.checkpoint() : slot.position.text(),
                slot.status == null ? record.status() : slot.status);
    }
}
