package dev.leasehold.core.simulation;

import dev.leasehold.core.model.PartitionRecord;
import dev.leasehold.core.store.Key;
import dev.leasehold.core.store.Op;
import dev.leasehold.core.store.Request;

/** What a write is for, as an observer of the wire can tell. */
enum WriteKind {
    JOIN,
    RENEWAL,
    PLAN,
    CLAIM,
    CHECKPOINT,
    RELEASE,
    EVICTION,
    /** An agent buries an incarnation of its own. */
    RETIREMENT,
    /** An agent that found its node gone leaves a tombstone. */
    OWN_TOMBSTONE,
    SWEEP;

    /** Null for a read. */
    static WriteKind of(Request request) {
        if (!(request instanceof Request.Write write)) {
            return request instanceof Request.Join ? JOIN : null;
        }
        Op first = write.ops().get(0);
        if (first instanceof Op.Update<?> update && update.value() instanceof PartitionRecord record) {
            boolean claims = write.ops().stream().anyMatch(Op.Check.class::isInstance);
            return claims ? CLAIM : record.owner() == null ? RELEASE : CHECKPOINT;
        } else if (first.key() instanceof Key.Tombstone) {
            return first instanceof Op.Create ? OWN_TOMBSTONE : SWEEP;
        } else if (first instanceof Op.Delete delete) {
            return delete.version() == Op.ANY_VERSION ? RETIREMENT : EVICTION;
        }
        return first.key() instanceof Key.OfMember ? RENEWAL : PLAN;
    }
}
