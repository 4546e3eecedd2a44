package dev.leasehold.service.scaling;

import dev.leasehold.core.model.Limits;
import io.dropwizard.util.Duration;
import jakarta.validation.constraints.NotNull;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One group's entry under {@code scaling} in the service's YAML file. A group without one has these defaults. */
public final class ScalingConfig {
    public int minAgents = 1;
    public int maxAgents = Limits.AGENTS;

    /** The most partitions that one agent should carry. */
    public int partitionsPerAgent = Limits.PARTITIONS;

    /** How many waiting events are worth one agent; 0 for a group that is scaled by schedules alone. */
    public long lagPerAgent = 1_000;

    /** The most agents that one decision adds or removes. */
    public int step = 4;

    @NotNull
    public Duration coolDown = Duration.minutes(1);

    @NotNull
    public Duration interval = Duration.seconds(2);

    @NotNull
    public List<@NotNull Window> schedules = List.of();

    /** The source's URI, for the lag of partitions that no agent reports on. */
    public @Nullable String source;

    /** The group's own stream by default. */
    public @Nullable String stream;

    /** A program and its arguments, in which {@code {agents}} stands for the number. No shell reads them. */
    @NotNull
    public List<@NotNull String> command = List.of();

    @NotNull
    public Duration commandTimeout = Duration.minutes(1);

    /** Other bounds from one cron time to another. A bound that is left out stays the group's. */
    public record Window(
            @Nullable String start,
            @Nullable String end,
            @Nullable String zone,
            @Nullable Integer minAgents,
            @Nullable Integer maxAgents) {}
}
