package dev.leasehold.admin;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What an {@link Operation} did, or in a preview would do.
 *
 * @param operation in the words of the history
 * @param changed false if the group was like that already
 * @param epoch the number of the plan that has the change
 * @param warning what the operator may not expect, such as partitions left without an agent, or null
 */
public record Outcome(
        String operation,
        boolean dryRun,
        boolean changed,
        long epoch,
        List<PartitionMove> moves,
        @Nullable String warning) {}
