package dev.leasehold.core.protocol;

import dev.leasehold.core.model.Ending;
import dev.leasehold.core.model.PartitionRecord;
import java.time.Duration;
import java.util.function.Consumer;

/** The life of a lease and of its work: started, asked to stop, finished or lost. */
final class Leases {
    private static final long REST = Turn.millis(1_000);

    private final Turn turn;
    private final Slots slots;
    private final Errands errands;
    private final long handoffNanos;
    private long closeBy = Turn.NEVER;
    private int held;

    Leases(Turn turn, Slots slots, Errands errands, AgentConfig config) {
        this.turn = turn;
        this.slots = slots;
        this.errands = errands;
        handoffNanos = config.handoffTimeout().toNanos();
    }

    int held() {
        return held;
    }

    void start(Slot slot, PartitionRecord claimed, Tenure tenure) {
        Grant grant = new Grant(slot.partition, claimed, tenure);
        slot.lease = grant;
        slot.work = grant;
        slot.author = grant;
        slot.picked = false;
        held++;
        turn.emit(new Effect.Start(grant));
    }

    void askToStop(Slot slot) {
        if (slot.lease != null && !slot.lease.isStopping()) {
            slot.lease.stop();
            turn.emit(new Effect.Stop(slot.lease));
            setOverdue(slot, Math.min(closeBy, turn.now() + handoffNanos));
        }
    }

    /** Asks all work to stop, and shortens the handoffs that are under way to fit. */
    void stopAll(Duration timeout) {
        closeBy = Math.min(closeBy, turn.now() + timeout.toNanos());
        for (Slot slot : slots.all()) {
            askToStop(slot);
            if (slot.lease != null && slot.overdueAt > closeBy) {
                setOverdue(slot, closeBy);
            }
        }
    }

    void lose(Slot slot, Ending ending, String reason) {
        Grant grant = slot.lease;
        if (grant != null) {
            end(slot, grant, ending);
            turn.emit(new Effect.Lose(grant, reason));
            setOverdue(slot, ending == Ending.TIMED_OUT ? turn.now() + REST : turn.now() + handoffNanos);
        } else if (slot.position != null) {
            // The work had ended in good order, but its last position is dropped here: that is no release.
            slot.ending = ending;
        }
        dismiss(slot);
    }

    /** Says that none of the lease's positions will be stored from now on. */
    void dismiss(Slot slot) {
        if (slot.author != null) {
            turn.emit(new Effect.Dismiss(slot.author));
        }
        slot.author = null;
        slot.position = null;
        slot.status = null;
    }

    /** Fences work that outlasts its handoff, and offers the partition on while such work blocks it here. */
    void enforceDeadline(Slot slot) {
        if (turn.now() < slot.overdueAt) {
            return;
        }
        if (slot.lease != null) {
            lose(slot, Ending.TIMED_OUT, "its work outlasted the handoff timeout");
            errands.timedOut(slot.partition);
        } else {
            if (slot.planned) {
                errands.handOff(slot.partition);
            }
            setOverdue(slot, turn.now() + Math.max(REST, handoffNanos));
        }
    }

    void checkpoint(Input.Checkpoint input) {
        ifHeld(input.grant(), slot -> slot.position = new Slot.Position(input.ticket(), input.position()));
    }

    void acknowledge(Slot slot, Slot.Position stored) {
        if (slot.author != null) {
            turn.emit(new Effect.Acknowledge(slot.author, stored.ticket(), stored.text()));
        }
        if (stored.equals(slot.position)) {
            slot.position = null;
        }
    }

    void report(Input.Report input) {
        ifHeld(input.grant(), slot -> slot.status = input.status());
    }

    void giveUp(Grant grant) {
        if (!grant.isStopping()) {
            ifHeld(grant, slot -> {
                slot.givenUp = true;
                errands.handOff(slot.partition);
                askToStop(slot);
            });
        }
    }

    /** The lease is invalidated here, before the write that lets anyone else claim. */
    void finished(Grant grant) {
        Slot slot = slots.find(grant.partition());
        if (slot == null || !grant.equals(slot.work)) {
            return;
        }
        if (slot.lease != null) {
            end(slot, grant, Ending.RELEASED);
        }
        slot.work = null;
        slot.overdueAt = Turn.NEVER;
        if (slot.givenUp) {
            slot.givenUp = false;
            slot.restUntil = turn.now() + REST;
            slots.touchAt(slot.restUntil, slot);
        }
        slots.touch(slot);
    }

    private void end(Slot slot, Grant grant, Ending ending) {
        grant.end();
        slot.lease = null;
        slot.ending = ending;
        held--;
        slots.touch(slot);
    }

    private void ifHeld(Grant grant, Consumer<Slot> change) {
        Slot slot = slots.find(grant.partition());
        if (slot != null && grant.equals(slot.lease)) {
            change.accept(slot);
            slots.touch(slot);
        }
    }

    private void setOverdue(Slot slot, long at) {
        slot.overdueAt = at;
        slots.touchAt(at, slot);
    }
}
