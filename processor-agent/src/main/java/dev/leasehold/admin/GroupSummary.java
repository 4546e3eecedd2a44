package dev.leasehold.admin;

/**
 * A group in numbers.
 *
 * @param agents how many are renewing
 * @param owned how many partitions have a renewing owner
 */
public record GroupSummary(String name, GroupState state, int agents, int partitions, int owned) {}
