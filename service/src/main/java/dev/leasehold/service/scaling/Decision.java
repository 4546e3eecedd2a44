package dev.leasehold.service.scaling;

import org.jspecify.annotations.Nullable;

/**
 * How many agents a group should have.
 *
 * @param changedAtMillis when that last changed
 * @param surplusSinceMillis since when fewer would have done without a break, or null
 */
record Decision(
        int agents,
        String reason,
        long changedAtMillis,
        @Nullable Long surplusSinceMillis) {
    Decision withSurplusSince(@Nullable Long millis) {
        return new Decision(agents, reason, changedAtMillis, millis);
    }
}
