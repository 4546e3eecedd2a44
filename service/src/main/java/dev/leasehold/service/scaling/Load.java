package dev.leasehold.service.scaling;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a group has to do, at one moment.
 *
 * @param agents how many are renewing
 * @param partitions the most agents that could work, leaving aside pauses and the waits within a resize
 * @param total the lag that is known
 * @param workable the lag of each partition that is neither paused nor stalled, where it is known
 * @param stalled whether events wait in a stalled partition
 * @param missing why some partition's lag is not known, or null if all are
 * @param workableIsKnown whether no lag is missing but that of paused partitions
 */
record Load(
        int agents,
        int partitions,
        long total,
        List<Long> workable,
        boolean stalled,
        @Nullable String missing,
        boolean workableIsKnown) {
    /** Part of the lag is a true lower bound, unless it would pass for "none". */
    boolean isUsable() {
        return missing == null || total > 0;
    }

    long workableTotal() {
        return workable.stream().mapToLong(Long::longValue).sum();
    }
}
