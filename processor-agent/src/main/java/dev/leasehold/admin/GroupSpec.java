package dev.leasehold.admin;

import dev.leasehold.core.model.Settings;
import java.time.Duration;

/** What a new group starts with. Immutable; a method throws {@link IllegalArgumentException} for an illegal value. */
public final class GroupSpec {
    private final Settings settings;

    private GroupSpec(Settings settings) {
        this.settings = settings;
    }

    /** So many partitions, numbered from 0. */
    public static GroupSpec numbered(int partitions) {
        return new GroupSpec(Settings.numbered(partitions));
    }

    /** Named partitions, of which there are none until {@link Operation#add} adds some. */
    public static GroupSpec named() {
        return new GroupSpec(Settings.empty(true));
    }

    /** How long the share of an agent that has gone waits, unworked, for its id to return. None by default. */
    public GroupSpec withRestartGrace(Duration grace) {
        return new GroupSpec(settings.withDelays(grace, settings.settleDelay()));
    }

    /** How long the members must stay the same before partitions move for fairness. None by default. */
    public GroupSpec withSettleDelay(Duration delay) {
        return new GroupSpec(settings.withDelays(settings.restartGrace(), delay));
    }

    /** For Leasehold's use. */
    public Settings toSettings() {
        return settings;
    }
}
