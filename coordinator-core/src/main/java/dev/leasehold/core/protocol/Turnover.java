package dev.leasehold.core.protocol;

import dev.leasehold.core.model.Incarnation;
import dev.leasehold.core.plan.Plan;
import java.util.List;

/** A difference between the store's members and one plan's, from when this agent first saw it. */
final class Turnover {
    private static final long SHORTEST_QUIET = Turn.millis(1) / 2;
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
     * would move twice, and the longer the burst has run, the longer the wait. A slow join of this agent's own, as on
     * a distant store, stretches it too. It need not be long, since {@link Latecomers} catches those who just miss it.
     */
    long quietNanos(Plan plan, long joinNanos) {

        long stakes = 1_000L * plan.settings().records();
        return burst ? SHORTEST_QUIET + stakes + Math.min(joinNanos, SLOWEST_JOIN) / 4 + (quietSince - since) / 10 : 0;
    }
}
