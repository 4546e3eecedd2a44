package dev.leasehold.core.protocol;

import static java.util.Objects.requireNonNull;

import dev.leasehold.core.model.Incarnation;
import dev.leasehold.core.model.PartitionRecord;
import dev.leasehold.core.model.WorkStatus;
import dev.leasehold.core.store.Key;
import dev.leasehold.core.store.Op;
import dev.leasehold.core.store.Reply;
import dev.leasehold.core.store.Request;
import dev.leasehold.core.store.Stored;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Writes partition records in bounded batches, with a bounded window in flight so that a renewal never
 * queues behind much, and takes in what comes back.
 */
final class RecordWrites {
    static final int WINDOW = 4;
    private static final int MOST_WRITES = 250;
    private static final int MOST_WRITE_BYTES = 256 * 1024;
    /** A record's size without its checkpoint and status, generously. */
    private static final int RECORD_BYTES = 1024;

    /**
     * A versioned write to one record.
     *
     * @param claimUnder the tenure that the lease will belong to, if this is a claim
     * @param wake who is waiting for this write
     */
    record Change(
            PartitionRecord value,
            @Nullable Tenure claimUnder,
            @Nullable Incarnation wake) {}

    /** Says what to write, at the moment it can be sent. */
    interface Decider {
        @Nullable
        Change changeFor(Slot slot);

        boolean wants(Slot slot);
    }

    private record Sent(
            Slot slot,
            Stored<PartitionRecord> basis,
            Change change,
            boolean mayHaveNamedMe,
            Slot.@Nullable Position position,
            @Nullable WorkStatus status) {}

    private final Turn turn;
    private final Exchange exchange;
    private final Membership membership;
    private final Slots slots;
    private final Leases leases;
    private final Latecomers latecomers;
    private final Decider decider;

    private final Queue<Slot> toWrite = new ArrayDeque<>();

    private int writesInFlight;
    private int claimsInFlight;
    private boolean bellsWork = true;

    RecordWrites(
            Turn turn,
            Exchange exchange,
            Membership membership,
            Slots slots,
            Leases leases,
            Latecomers latecomers,
            Decider decider) {
        this.turn = turn;
        this.exchange = exchange;
        this.membership = membership;
        this.slots = slots;
        this.leases = leases;
        this.latecomers = latecomers;
        this.decider = decider;
    }

    void write(Slot slot) {
        slot.busy = true;
        toWrite.add(slot);
    }

    boolean hasUnsentWrites() {
        return !toWrite.isEmpty();
    }

    int claimsInFlight() {
        return claimsInFlight;
    }

    void flush() {
        while (!toWrite.isEmpty() && writesInFlight < WINDOW) {
            sendWrites();
        }
    }

    private void sendWrites() {
        List<Sent> batch = new ArrayList<>();
        for (int bytes = 0; !toWrite.isEmpty() && batch.size() < MOST_WRITES && bytes < MOST_WRITE_BYTES; ) {
            Slot slot = toWrite.remove();
            Change change = decider.changeFor(slot);
            if (change == null) {
                slots.idle(slot);
                turn.wakeBy(turn.now());
                continue;
            }
            Stored<PartitionRecord> basis = requireNonNull(slot.record);
            PartitionRecord dated = change.value().replacing(basis.value(), basis.modifiedMillis());
            batch.add(new Sent(
                    slot,
                    basis,
                    new Change(dated, change.claimUnder(), change.wake()),
                    slot.mayNameMe,
                    slot.position,
                    slot.status));
            if (change.claimUnder() != null) {
                slot.mayNameMe = true;
                claimsInFlight++;
            }
            String checkpoint = change.value().checkpoint();
            bytes += RECORD_BYTES + (checkpoint == null ? 0 : 3 * checkpoint.length());
        }
        if (batch.isEmpty()) {
            return;
        }
        List<Op> ops = opsFor(batch);
        writesInFlight++;
        exchange.send(new Request.Write(ops), reply -> answered(batch, ops, reply));
    }

    private void answered(List<Sent> batch, List<Op> ops, Reply reply) {
        writesInFlight--;
        Op culprit = reply instanceof Reply.Rejected rejected ? ops.get(rejected.index()) : null;
        boolean premature = culprit != null && culprit.key() instanceof Key.Folder;
        if (culprit != null) {
            bellsWork &= !(culprit.key() instanceof Key.Bell);
            latecomers.failed(culprit);
            if (culprit.key() instanceof Key.OfMember) {
                membership.renewNow();
            }
        }
        for (Sent sent : batch) {
            Slot slot = slots.idle(sent.slot());
            claimsInFlight -= sent.change().claimUnder() == null ? 0 : 1;
            if (reply instanceof Reply.Written written) {
                wrote(sent, written.atMillis());
            } else if (premature) {
                // The records' own steps come first and passed, so all is as it was.
                slot.mayNameMe = sent.mayHaveNamedMe();
            } else {
                // One read finds every conflict in the batch, and the others are written again.
                slot.unsure = true;
            }
        }
    }

    private List<Op> opsFor(List<Sent> batch) {
        List<Op> ops = new ArrayList<>(batch.size() + 2);
        Set<Key.Bell> bells = new LinkedHashSet<>();
        boolean claims = false;
        for (Sent sent : batch) {
            ops.add(new Op.Update<>(
                    new Key.Partition(sent.slot().partition),
                    sent.change().value(),
                    sent.basis().version()));
            claims |= sent.change().claimUnder() != null;
            if (bellsWork && sent.change().wake() != null) {
                bells.add(Key.Bell.of(sent.change().wake()));
            }
        }
        if (claims) {
            // Tokens cannot grow once a group has no members, which makes the floor left by its deletion exact.
            ops.add(new Op.Check(new Key.OfMember(requireNonNull(membership.self())), Op.ANY_VERSION));
            Optional.ofNullable(latecomers.check()).ifPresent(ops::add);
        }
        bells.forEach(bell -> ops.add(Op.touch(bell)));
        return ops;
    }

    private void wrote(Sent sent, long atMillis) {
        Slot slot = sent.slot();
        PartitionRecord value = sent.change().value();
        slot.record = sent.basis().next(value, atMillis);
        slot.mayNameMe = value.names(membership.self());
        if (sent.position() != null) {
            leases.acknowledge(slot, sent.position());
        }
        if (Objects.equals(slot.status, sent.status())) {
            slot.status = null;
        }
        Tenure tenure = sent.change().claimUnder();
        if (value.owner() == null) {
            leases.dismiss(slot);
        } else if (tenure != null && tenure.isValidAt(turn.now()) && decider.wants(slot)) {
            // The only place where a lease starts: an acknowledged claim, with no lapse since it was sent.
            leases.start(slot, value, tenure);
            latecomers.claimed();
        }
    }
}
