package dev.leasehold.service.scaling;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import dev.leasehold.core.model.Limits;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Decides how many agents a group should have. It does no I/O and reads no clock. */
final class Policy {
    /** The fewest and the most agents, and the schedule that set them, if one did. */
    record Bounds(int min, int max, @Nullable Schedule schedule) {}

    private final Bounds usual;
    private final List<Bounds> scheduled = new ArrayList<>();
    private final int partitionsPerAgent;
    private final long lagPerAgent;
    private final int step;
    private final long coolDownMillis;

    Policy(ScalingConfig config) {
        partitionsPerAgent = config.partitionsPerAgent;
        lagPerAgent = config.lagPerAgent;
        step = config.step;
        coolDownMillis = config.coolDown.toMilliseconds();
        checkArgument(partitionsPerAgent >= 1, "partitionsPerAgent is at least 1, not %s", partitionsPerAgent);
        checkArgument(lagPerAgent >= 0, "lagPerAgent is 0 or more, not %s", lagPerAgent);
        checkArgument(step >= 1 && step <= Limits.AGENTS, "step is from 1 to 1,000, not %s", step);
        usual = check(new Bounds(config.minAgents, config.maxAgents, null), config);
        for (ScalingConfig.Window window : config.schedules) {
            checkArgument(
                    window.minAgents() != null || window.maxAgents() != null,
                    "a schedule needs minAgents, maxAgents or both");
            scheduled.add(check(
                    new Bounds(
                            Objects.requireNonNullElse(window.minAgents(), usual.min()),
                            Objects.requireNonNullElse(window.maxAgents(), usual.max()),
                            new Schedule(window.start(), window.end(), window.zone())),
                    config));
        }
    }

    boolean usesLag() {
        return lagPerAgent > 0;
    }

    /** Those of the first schedule that covers the time, never above the number of partitions. */
    Bounds boundsAt(Instant now, int partitions) {
        Bounds bounds = scheduled.stream()
                .filter(some -> requireNonNull(some.schedule()).covers(now))
                .findFirst()
                .orElse(usual);
        return new Bounds(Math.min(bounds.min(), partitions), Math.min(bounds.max(), partitions), bounds.schedule());
    }

    /**
     * Bounds apply at once. Within them the number moves a step at a time, a cool-down apart: up if the lag as it is
     * heading needs more, and down once it has needed fewer for a whole cool-down.
     *
     * @param growth the factor by which the lag is expected to change within a cool-down
     */
    Decision decide(@Nullable Decision previous, Load load, double growth, Instant now) {
        long millis = now.toEpochMilli();
        Bounds bounds = boundsAt(now, load.partitions());
        Decision last = previous != null ? previous : new Decision(load.agents(), "so many were running", 0, null);
        int current = last.agents();
        if (clamp(current, bounds) != current) {
            String bound = current < bounds.min() ? "the minimum" : "the maximum";
            return new Decision(
                    clamp(current, bounds),
                    bounds.schedule() == null ? bound : bound + " from " + bounds.schedule(),
                    millis,
                    null);
        }
        boolean cooled = millis - last.changedAtMillis() >= coolDownMillis;
        int needed = needed(load, growth, bounds);
        if (needed > current && cooled) {
            String reason = usesLag() && load.workableTotal() > 0
                    ? "a lag of " + load.workableTotal()
                    : load.partitions() + " partitions";
            return new Decision(Math.min(needed, current + step), needed + " are needed for " + reason, millis, null);
        }
        int enough = Math.max(needed, needed(load, 1, bounds));
        if (enough >= current || (usesLag() && !load.workableIsKnown())) {
            return last.withSurplusSince(null);
        }
        long since = Objects.requireNonNullElse(last.surplusSinceMillis(), millis);
        return cooled && millis - since >= coolDownMillis
                ? new Decision(Math.max(enough, current - step), enough + " would be enough", millis, since)
                : last.withSurplusSince(since);
    }

    /**
     * One agent works a partition, so a partition's lag counts for one agent at most. A stalled one needs somebody to
     * try it again; with nobody, it would no longer show as stalled.
     */
    private int needed(Load load, double growth, Bounds bounds) {
        double forLag = !usesLag()
                ? 0
                : load.workable().stream()
                                .mapToDouble(lag -> Math.min(lag * growth, (double) lagPerAgent))
                                .sum()
                        / lagPerAgent;
        int agents = clamp(Math.max((int) Math.ceil(forLag), usesLag() && load.stalled() ? 1 : 0), bounds);
        int forPartitions = (load.partitions() - 1) / partitionsPerAgent + 1;
        return agents == 0 ? 0 : clamp(Math.max(agents, forPartitions), bounds);
    }

    private static int clamp(int agents, Bounds bounds) {
        return Math.max(bounds.min(), Math.min(bounds.max(), agents));
    }

    private static Bounds check(Bounds bounds, ScalingConfig config) {
        String where = bounds.schedule() == null ? "" : " in the schedule from " + bounds.schedule();
        checkArgument(
                0 <= bounds.min() && bounds.min() <= bounds.max() && bounds.max() <= Limits.AGENTS,
                "minAgents and maxAgents must lie in this order from 0 to 1,000, but are %s and %s%s",
                bounds.min(),
                bounds.max(),
                where);
        checkArgument(
                bounds.min() > 0 || config.source != null || config.lagPerAgent == 0,
                "minAgents is 0%s, so the lag must come from a source; configure one",
                where);
        return bounds;
    }
}
