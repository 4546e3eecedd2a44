package dev.leasehold.core.protocol;

import dev.leasehold.core.model.Ending;
import dev.leasehold.core.model.Incarnation;
import dev.leasehold.core.model.PartitionRecord;
import dev.leasehold.core.model.WorkStatus;
import dev.leasehold.core.store.Stored;
import org.jspecify.annotations.Nullable;

/** What an agent knows of one partition that is planned for it, or whose record may name it. */
final class Slot {
    /** A position that is waiting to be stored. */
    record Position(long ticket, String text) {}

    final int partition;

    /** Whether the plan gives it to this agent. */
    boolean planned;

    /** Whether the strategy has picked it. */
    boolean picked;

    /** No claim before this time, after the work gave it up. */
    long restUntil = Long.MIN_VALUE;

    /** The newest known state of the record. Every write is made at this version. */
    @Nullable
    Stored<PartitionRecord> record;

    /** Whether the record must be read before anything else is done. */
    boolean unsure = true;

    /** When the latest read of the record was sent. */
    long readAt;

    boolean missing;

    /** Set before a claim is sent; cleared only by a newer version that names someone else, or nobody. */
    boolean mayNameMe;

    /** Whether a read or write is queued or in flight. There is never more than one. */
    boolean busy;

    /** Whether it is waiting to be looked at. */
    boolean touched;

    /** The lease, while it is held. */
    @Nullable
    Grant lease;

    /** The latest lease, until its work has finished. */
    @Nullable
    Grant work;

    /** The latest lease, while its positions can still be stored. */
    @Nullable
    Grant author;

    /** When work that was told to end is overdue. */
    long overdueAt = Turn.NEVER;

    boolean givenUp;
    Ending ending = Ending.RELEASED;

    @Nullable
    Position position;

    @Nullable
    WorkStatus status;

    Slot(int partition) {
        this.partition = partition;
    }

    /** Whom the record names, as far as is known. */
    @Nullable
    Incarnation owner() {
        PartitionRecord.Owner owner = record == null ? null : record.value().owner();
        return owner == null ? null : owner.incarnation();
    }
}
