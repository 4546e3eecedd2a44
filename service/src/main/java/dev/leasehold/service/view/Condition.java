package dev.leasehold.service.view;

import dev.leasehold.admin.PartitionDescription;

/** What an operator looks for among partitions. A partition can be in several conditions. */
public enum Condition {
    UNOWNED,
    MOVING,
    PAUSED,
    STALLED,
    FAILING,
    LAGGING;

    public boolean holdsFor(PartitionDescription partition) {
        return switch (this) {
            case UNOWNED -> partition.owner() == null && !partition.paused();
            case MOVING -> partition.owner() != null && !partition.owner().equals(partition.target());
            case PAUSED -> partition.paused();
            case STALLED -> partition.stalled();
            case FAILING -> partition.error() != null;
            case LAGGING -> partition.lagEvents() != null && partition.lagEvents() > 0;
        };
    }
}
