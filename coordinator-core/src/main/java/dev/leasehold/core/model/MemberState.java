package dev.leasehold.core.model;

import java.util.List;

/**
 * What an agent writes with each renewal.
 *
 * @param address where the application can be reached, or empty
 * @param asks the partitions that a paced agent wants their owners to release now
 */
public record MemberState(Profile profile, String address, List<Integer> asks) {
    public static final int MOST_ASKS = 1_000;
}
