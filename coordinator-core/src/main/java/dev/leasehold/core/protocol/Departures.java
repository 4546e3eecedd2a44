package dev.leasehold.core.protocol;

import dev.leasehold.core.model.Incarnation;
import dev.leasehold.core.model.PartitionRecord;
import dev.leasehold.core.store.Key;
import dev.leasehold.core.store.Reply;
import dev.leasehold.core.store.Request;
import dev.leasehold.core.store.Stored;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Finds out whether an owner that the plan no longer lists can still hold a lease. */
final class Departures {
    private static final class Inquiry {
        boolean wanted = true;
        boolean reading;
        boolean gone;
        long goneAt = Turn.NEVER;
        int partition;
    }

    private final Turn turn;
    private final Exchange exchange;
    private final Map<Incarnation, Inquiry> inquiries = new LinkedHashMap<>();

    Departures(Turn turn, Exchange exchange) {
        this.turn = turn;
        this.exchange = exchange;
    }

    /** Whether all the owner's leases are proven to have ended. */
    boolean isGone(Incarnation owner) {
        Inquiry inquiry = inquiries.get(owner);
        return inquiry != null && inquiry.gone;
    }

    /** Starts to inquire after the owner, which the partition's record names. */
    void inquire(Incarnation owner, int partition) {
        inquiries.computeIfAbsent(owner, unused -> new Inquiry()).partition = partition;
    }

    void repeat() {
        inquiries.values().forEach(inquiry -> inquiry.wanted = true);
    }

    /** Forgets the owners that none of these slots' records name. */
    void retainOwnersOf(Collection<Slot> slots) {
        if (!inquiries.isEmpty()) {
            Set<Incarnation> owners = new HashSet<>();
            slots.forEach(slot -> owners.add(slot.owner()));
            inquiries.keySet().retainAll(owners);
        }
    }

    /** Returns whether an owner has just been proven gone. */
    boolean conclude() {
        boolean news = false;
        for (Inquiry inquiry : inquiries.values()) {
            if (!inquiry.gone && turn.isDue(inquiry.goneAt)) {
                inquiry.gone = true;
                news = true;
            }
        }
        return news;
    }

    void advance() {
        inquiries.forEach((owner, inquiry) -> {
            if (inquiry.wanted && !inquiry.reading && !inquiry.gone) {
                read(owner, inquiry);
            }
        });
    }

    private void read(Incarnation owner, Inquiry inquiry) {
        inquiry.wanted = false;
        inquiry.reading = true;
        Key.Partition record = new Key.Partition(inquiry.partition);
        Key.OfMember member = new Key.OfMember(owner);
        Key.Tombstone tombstone = new Key.Tombstone(owner);
        exchange.send(new Request.Read(List.of(record, member, tombstone)), reply -> {
            inquiry.reading = false;
            if (!(reply instanceof Reply.Values values)) {
                inquiry.wanted = true;
                return;
            }
            Stored<PartitionRecord> seen = values.get(record);
            if (values.get(tombstone) != null) {
                inquiry.goneAt = turn.now();
            } else if (seen != null && seen.value().names(owner) && values.get(member) == null) {
                // A server that shows the claim has seen the join, so the member was deleted, not yet to come. Its
                // last renewal was before that, and runs out within its lease duration.
                inquiry.goneAt = Math.min(inquiry.goneAt, turn.now() + owner.leaseNanos());
            }
        });
    }
}
