package dev.leasehold.events;

/** For state that a handler keeps per partition. Calls never overlap the handler's calls for that partition. */
public interface PartitionListener {
    /** Before the first event of a lease. If this throws, the partition stalls and it is called again. */
    default void onOpen(PartitionContext partition) throws Exception {}

    /**
     * After the last event of a lease. In a planned move the lease is still valid, and a checkpoint is stored. So it is
     * at the end of a partition that a resize has sealed, where the call precedes all later events of its keys.
     */
    default void onClose(PartitionContext partition) {}
}
