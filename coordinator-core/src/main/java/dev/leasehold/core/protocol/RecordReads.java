package dev.leasehold.core.protocol;

import dev.leasehold.core.model.Ending;
import dev.leasehold.core.model.PartitionRecord;
import dev.leasehold.core.store.Key;
import dev.leasehold.core.store.Reply;
import dev.leasehold.core.store.Request;
import dev.leasehold.core.store.Stored;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/** Reads partition records in bounded batches, with a bounded window in flight, and takes in what they show. */
final class RecordReads {
    private final Turn turn;
    private final Exchange exchange;
    private final Membership membership;
    private final Slots slots;
    private final Leases leases;
    private final Queue<Slot> toRead = new ArrayDeque<>();
    private int readsInFlight;

    RecordReads(Turn turn, Exchange exchange, Membership membership, Slots slots, Leases leases) {
        this.turn = turn;
        this.exchange = exchange;
        this.membership = membership;
        this.slots = slots;
        this.leases = leases;
    }

    void read(Slot slot) {
        slot.busy = true;
        toRead.add(slot);
    }

    void flush() {
        while (!toRead.isEmpty() && readsInFlight < RecordWrites.WINDOW) {
            sendReads();
        }
    }

    private void sendReads() {
        List<Slot> batch = new ArrayList<>();
        List<Key.Partition> keys = new ArrayList<>();
        while (!toRead.isEmpty() && batch.size() < Request.Read.MOST_KEYS) {
            Slot slot = toRead.remove();
            slot.unsure = false;
            slot.readAt = turn.now();
            batch.add(slot);
            keys.add(new Key.Partition(slot.partition));
        }
        readsInFlight++;
        exchange.send(new Request.Read(keys), reply -> {
            readsInFlight--;
            for (int i = 0; i < batch.size(); i++) {
                Slot slot = slots.idle(batch.get(i));
                if (reply instanceof Reply.Values values) {
                    saw(slot, values.get(keys.get(i)));
                } else {
                    slot.unsure = true;
                }
            }
        });
    }

    /** A read can end a lease, but never starts one. */
    private void saw(Slot slot, @Nullable Stored<PartitionRecord> seen) {
        Stored<PartitionRecord> known = slot.record;
        if (seen == null) {
            if (!slot.missing) {
                turn.emit(
                        new Effect.Problem("the record of partition " + slot.partition + " is missing from the store"));
            }
            slot.missing = true;
            slot.record = null;
            leases.lose(slot, Ending.LAPSED, "its record is missing from the store");
        } else if (known != null && seen.isOlderThan(known)) {
            slot.unsure = true;
        } else if (known == null || known.isOlderThan(seen)) {
            // The version has moved, so no earlier write of this agent can still land.
            PartitionRecord record = seen.value();
            slot.record = seen;
            slot.missing = false;
            slot.mayNameMe = record.names(membership.self());
            boolean sameLease = slot.author != null
                    && record.token() == slot.author.claimed().token();
            if (sameLease && slot.position != null && slot.position.text().equals(record.checkpoint())) {
                leases.acknowledge(slot, slot.position);
            }
            if (!sameLease || !slot.mayNameMe) {
                leases.lose(slot, Ending.LAPSED, "its record was changed by someone else");
            }
        }
    }
}
