package dev.leasehold.service.scaling;

import org.jspecify.annotations.Nullable;

/**
 * How many agents a group should have, and why.
 *
 * @param totalLag how many events wait; null only if the group is not scaled by lag and that is unknown
 * @param agents how many are renewing
 * @param schedule the one that sets the minimum and maximum now, or null
 * @param reason why the number last changed
 * @param commandError how the command's last run failed, or null
 */
public record Scaling(
        String group,
        int desiredAgents,
        @Nullable Long totalLag,
        int agents,
        int minAgents,
        int maxAgents,
        @Nullable String schedule,
        String reason,
        @Nullable String commandError) {}
