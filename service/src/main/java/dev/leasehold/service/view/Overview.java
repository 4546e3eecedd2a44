package dev.leasehold.service.view;

import com.google.common.math.LongMath;
import dev.leasehold.admin.GroupDescription;
import dev.leasehold.admin.GroupState;
import dev.leasehold.admin.GroupSummary;
import dev.leasehold.admin.PartitionDescription;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A group in numbers.
 *
 * @param agents how many are renewing
 * @param owned how many partitions have a renewing owner
 * @param unowned how many have none, and are not paused; none of a sealed group, which is worked elsewhere
 * @param moving how many are held by another agent than the planned one
 * @param lagEvents the sum over the partitions that report it, or null if none does
 * @param lagSeconds the greatest among them
 * @param error why the group cannot be read, or null
 */
public record Overview(
        String name,
        GroupState state,
        long epoch,
        int agents,
        int partitions,
        int owned,
        int unowned,
        int moving,
        int paused,
        int stalled,
        @Nullable Long lagEvents,
        @Nullable Double lagSeconds,
        @Nullable String error) {

    static Overview of(GroupDescription group) {
        GroupSummary summary = group.summarize();
        List<PartitionDescription> all = group.partitions();
        var events = all.stream().map(PartitionDescription::lagEvents).filter(Objects::nonNull);
        var seconds = all.stream().map(PartitionDescription::lagSeconds).filter(Objects::nonNull);
        return new Overview(
                summary.name(),
                summary.state(),
                group.epoch(),
                summary.agents(),
                summary.partitions(),
                summary.owned(),
                group.settings().sealed() ? 0 : count(all, Condition.UNOWNED),
                count(all, Condition.MOVING),
                count(all, Condition.PAUSED),
                count(all, Condition.STALLED),
                events.reduce(LongMath::saturatedAdd).orElse(null),
                seconds.max(Comparator.naturalOrder()).orElse(null),
                null);
    }

    static Overview unreadable(String name, String error) {
        return new Overview(name, GroupState.DEGRADED, 0, 0, 0, 0, 0, 0, 0, 0, null, null, error);
    }

    private static int count(List<PartitionDescription> partitions, Condition condition) {
        return (int) partitions.stream().filter(condition::holdsFor).count();
    }
}
