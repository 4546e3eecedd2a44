package dev.leasehold.admin;

import java.util.List;

/**
 * One change of a group's plan.
 *
 * @param atMillis since 1970, on ZooKeeper's clock
 * @param actor the agent or operator that made it
 * @param moved how many partitions changed their target
 * @param moves the first 100 of them that the query asks for
 */
public record HistoryItem(
        long epoch, long atMillis, String actor, String reason, int moved, List<PartitionMove> moves) {}
