package dev.leasehold.core.simulation;

import com.google.common.collect.EnumMultiset;
import com.google.common.collect.Multiset;
import dev.leasehold.core.model.Incarnation;
import dev.leasehold.core.model.PartitionRecord;
import dev.leasehold.core.plan.HistoryEntry;
import dev.leasehold.core.protocol.Effect;
import dev.leasehold.core.store.Key;
import dev.leasehold.core.store.Op;
import dev.leasehold.core.store.Reply;
import dev.leasehold.core.store.Request;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Counts the paths that runs took, from the requests and effects that anyone could observe. */
final class Tally {
    /** Something that a thorough run must reach. */
    enum Event {
        REQUEST,
        LEASE_STARTED,
        LEASE_LAPSED,
        HANDOFF_TIMED_OUT,
        GAVE_UP_ON_SERVER,
        STOOD_BY,
        STALE_READ,
        PLAN_WRITTEN,
        PLAN_LOST_RACE,
        RESTART_GRACE_EXPIRED,
        SETTLE_DELAY_PASSED,
        PARTITION_HANDED_OFF,
        LEAVING_ANNOUNCED,
        EVICTED,
        EVICTION_REFUSED_BY_RENEWAL,
        RENEWAL_FOUND_NODE_GONE,
        TOMBSTONE_AFTER_DELETION_BY_HAND,
        GHOST_OF_LOST_JOIN_BURIED,
        TOMBSTONES_SWEPT,
        CLAIM_CONFLICT,
        CLAIM_OUTDATED_BY_A_JOIN,
        CLAIM_BY_NON_MEMBER_REFUSED,
        CLAIM_FROM_DEAD_OWNER,
        CLAIM_WITHOUT_TOMBSTONE,
        CLAIM_APPLIED_UNHEARD,
        RELEASE_APPLIED_UNHEARD,
        CHECKPOINT_APPLIED_UNHEARD,
        CHECKPOINT_REFUSED,
        LATE_CLAIM_APPLIED,
        LATE_RECORD_WRITE_REFUSED
    }

    private final Multiset<Event> counts = EnumMultiset.create(Event.class);
    private final Set<Incarnation> buried = new HashSet<>();
    private final Map<Integer, Incarnation> owners = new HashMap<>();

    /** How many partitions agents have tried to claim. */
    long claimAttempts;

    /** Grows with everything that a group at rest does not do. */
    long unrest;

    long get(Event event) {
        return counts.count(event);
    }

    void addAll(Tally other) {
        counts.addAll(other.counts);
    }

    void countIf(boolean happened, Event event) {
        if (happened) {
            counts.add(event);
        }
    }

    void emitted(Effect effect) {
        if (effect instanceof Effect.Send send) {
            countIf(true, Event.REQUEST);
            WriteKind kind = WriteKind.of(send.request());
            unrest += kind == null || kind == WriteKind.RENEWAL || kind == WriteKind.SWEEP ? 0 : 1;
            if (kind == WriteKind.CLAIM) {
                claimAttempts += ((Request.Write) send.request())
                        .ops().stream()
                                .filter(op -> op.key() instanceof Key.Partition)
                                .count();
            }
            return;
        }
        unrest++;
        countIf(effect instanceof Effect.Start, Event.LEASE_STARTED);
        countIf(effect instanceof Effect.Reconnect, Event.GAVE_UP_ON_SERVER);
        countIf(effect instanceof Effect.Enter enter && enter.phase() == Effect.Phase.STANDBY, Event.STOOD_BY);
        if (effect instanceof Effect.Lose lose) {
            countIf(lose.reason().contains("could not renew"), Event.LEASE_LAPSED);
            countIf(lose.reason().contains("handoff timeout"), Event.HANDOFF_TIMED_OUT);
        }
    }

    void applied(SimulatedAgent agent, Request request, Reply reply) {
        WriteKind kind = WriteKind.of(request);
        if (reply instanceof Reply.Rejected rejected) {
            boolean changed = rejected.why() == Reply.Rejected.Why.CHANGED;
            countIf(kind == WriteKind.PLAN, Event.PLAN_LOST_RACE);
            countIf(kind == WriteKind.EVICTION && changed, Event.EVICTION_REFUSED_BY_RENEWAL);
            countIf(kind == WriteKind.RENEWAL, Event.RENEWAL_FOUND_NODE_GONE);
            if (kind == WriteKind.CLAIM) {
                Key<?> culprit =
                        ((Request.Write) request).ops().get(rejected.index()).key();
                countIf(culprit instanceof Key.Partition, Event.CLAIM_CONFLICT);
                countIf(culprit instanceof Key.Folder, Event.CLAIM_OUTDATED_BY_A_JOIN);
                countIf(culprit instanceof Key.OfMember, Event.CLAIM_BY_NON_MEMBER_REFUSED);
            }
            countIf(kind == WriteKind.CHECKPOINT, Event.CHECKPOINT_REFUSED);
        } else if (request instanceof Request.Write write) {
            countIf(kind == WriteKind.PLAN, Event.PLAN_WRITTEN);
            countIf(kind == WriteKind.EVICTION, Event.EVICTED);
            countIf(kind == WriteKind.OWN_TOMBSTONE, Event.TOMBSTONE_AFTER_DELETION_BY_HAND);
            countIf(kind == WriteKind.RETIREMENT && !agent.closing, Event.GHOST_OF_LOST_JOIN_BURIED);
            countIf(kind == WriteKind.SWEEP, Event.TOMBSTONES_SWEPT);
            write.ops().forEach(op -> applied(agent, op));
        }
    }

    void unheard(Request request, Reply reply) {
        WriteKind kind = reply instanceof Reply.Written ? WriteKind.of(request) : null;
        countIf(kind == WriteKind.CLAIM, Event.CLAIM_APPLIED_UNHEARD);
        countIf(kind == WriteKind.RELEASE, Event.RELEASE_APPLIED_UNHEARD);
        countIf(kind == WriteKind.CHECKPOINT, Event.CHECKPOINT_APPLIED_UNHEARD);
    }

    void late(Request request, Reply reply) {
        WriteKind kind = WriteKind.of(request);
        boolean onRecord = kind == WriteKind.CLAIM || kind == WriteKind.RELEASE || kind == WriteKind.CHECKPOINT;
        countIf(kind == WriteKind.CLAIM && reply instanceof Reply.Written, Event.LATE_CLAIM_APPLIED);
        countIf(onRecord && reply instanceof Reply.Rejected, Event.LATE_RECORD_WRITE_REFUSED);
    }

    private void applied(SimulatedAgent agent, Op op) {
        if (op instanceof Op.Create && op.key() instanceof Key.Tombstone tombstone) {
            buried.add(tombstone.incarnation());
        } else if (op instanceof Op.Create<?> create && create.value() instanceof HistoryEntry entry) {
            countIf(entry.reason().contains("restart grace"), Event.RESTART_GRACE_EXPIRED);
            countIf(entry.reason().contains("settle delay"), Event.SETTLE_DELAY_PASSED);
            countIf(entry.reason().contains("gave up"), Event.PARTITION_HANDED_OFF);
            countIf(entry.reason().contains("began to close"), Event.LEAVING_ANNOUNCED);
        } else if (op instanceof Op.Update<?> update && update.value() instanceof PartitionRecord record) {
            Incarnation owner = record.owner() == null ? null : record.owner().incarnation();
            Incarnation former = owners.put(((Key.Partition) op.key()).number(), owner);
            if (owner != null && former != null && former.nonce() != agent.nonce) {
                countIf(true, buried.contains(former) ? Event.CLAIM_FROM_DEAD_OWNER : Event.CLAIM_WITHOUT_TOMBSTONE);
            }
        }
    }

    @Override
    public String toString() {
        return Arrays.stream(Event.values())
                .map(event -> String.format(Locale.ROOT, "%,14d  %s%n", get(event), event))
                .collect(Collectors.joining());
    }
}
