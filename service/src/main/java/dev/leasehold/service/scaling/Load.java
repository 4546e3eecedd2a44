package dev.leasehold.service.scaling;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a group has to do, at one moment.
 *
 * @param agents how many are renewing
 * @param partitions how many are not paused
 * @param total the lag that is known
 * @param workable the lag of each partition that is neither paused nor stalled, where it is known
 * @param missing why some partition's lag is not known, or null if all are
 */
record Load(
        int agents,
        int partitions,
        long total,
        List<Long> workable,
        @Nullable String missing) {
    /** Part of the lag is a true lower bound, unless it would pass for "none". */
    boolean isUsable() {
        return missing == null || total > 0;
    }

    long workableTotal() {
        return workable.stream().mapToLong(Long::longValue).sum();
    }
}
