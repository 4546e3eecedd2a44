package dev.leasehold.admin;

import static com.google.common.base.Preconditions.checkArgument;

import org.jspecify.annotations.Nullable;

/**
 * Which of a group's last 1,000 plan changes to read.
 *
 * @param partition only changes that moved or speak of this partition; null for any
 * @param agent only changes that concern this id; null for any
 * @param beforeEpoch only changes older than this plan, for paging
 * @param limit how many at most, counted from the newest
 */
public record HistoryQuery(
        @Nullable String partition, @Nullable String agent, long beforeEpoch, int limit) {
    public HistoryQuery {
        checkArgument(limit >= 1, "the limit is at least 1, not %s", limit);
    }

    public static HistoryQuery latest(int limit) {
        return new HistoryQuery(null, null, Long.MAX_VALUE, limit);
    }

    public HistoryQuery ofPartition(@Nullable String partition) {
        return new HistoryQuery(partition, agent, beforeEpoch, limit);
    }

    public HistoryQuery ofAgent(@Nullable String agent) {
        return new HistoryQuery(partition, agent, beforeEpoch, limit);
    }

    public HistoryQuery before(long epoch) {
        return new HistoryQuery(partition, agent, epoch, limit);
    }
}
