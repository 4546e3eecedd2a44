package dev.leasehold.lookup;

import org.jspecify.annotations.Nullable;

/**
 * An agent that has renewed within its lease duration.
 *
 * @param address as the agent advertises it, or null
 */
public record LiveAgent(String id, @Nullable String address, int tier, int weight, Availability availability) {
    /** Best first. */
    public enum Availability {
        RENEWING,
        /** No renewal was seen for half its lease duration. */
        QUIET
    }
}
