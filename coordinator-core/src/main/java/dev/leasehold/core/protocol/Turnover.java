package dev.leasehold.core.protocol;

import dev.leasehold.core.model.Incarnation;
import dev.leasehold.core.plan.Plan;
import java.util.List;

/** A difference between the store's members and one plan's, from when this agent first saw it. */
final class Turnover {
    private static final long SHORTEST_QUIET = Turn.millis(1);
    private static final long SLOWEST_JOIN = Turn.millis(100);

    private final long since;
    private List<Incarnation> members = List.of();
    private long quietSince;
    private boolean burst;

    Turnover(long now) {
        since = now;
    }

    void saw(List<Incarnation> listing, int newcomers, long now) {
        if (!listing.equals(members)) {
            members = listing;
            quietSince = now;
        }
        burst |= newcomers > 1 || newcomers == listing.size();
    }

    /** When the members last changed. Endless change counts as quiet after {@code limitNanos}. */
    long quietSince(long limitNanos) {
        return Math.min(quietSince, since + limitNanos);
    }

    /**
     * How much quiet a plan should wait for. A lone change needs none. Otherwise, the more partitions a premature plan
     * would move twice, and the longer the burst has run, the longer the wait. Joins that are on their way take about
     * as long as this agent's own did, which stretches the wait on a slow or distant store.
     */
    long quietNanos(Plan plan, long joinNanos) {
        long stakes = 2_000L * plan.settings().records();
        return burst ? SHORTEST_QUIET + stakes + Math.min(joinNanos, SLOWEST_JOIN) + (quietSince - since) / 4 : 0;
    }
}
