package dev.leasehold.service.scaling;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import dev.leasehold.admin.Admin;
import dev.leasehold.admin.GroupAdmin;
import dev.leasehold.admin.GroupDescription;
import dev.leasehold.core.model.LeaseholdException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Keeps one group's decision up to date, and remembers the latest answer. */
final class GroupScaler implements AutoCloseable {
    private static final Duration SHORTEST_INTERVAL = Duration.ofMillis(100);

    /** Beyond its interval, an evaluation may take this long before the one before it counts as stale. */
    private static final Duration LEEWAY = Duration.ofSeconds(5);

    /** By then any fleet has shrunk to a decision that it follows. */
    private static final Duration TIME_TO_FOLLOW = Duration.ofHours(1);

    private record Evaluation(long startedNanos, @Nullable Scaling answer, String trouble) {}

    final Duration interval;

    private final String name;
    private final GroupAdmin group;
    private final Supplier<GroupDescription> description;
    private final InstantSource clock;
    private final Policy policy;
    private final Trend trend;
    private final LoadMeter meter;
    private volatile @Nullable Evaluation latest;
    private volatile boolean decided;

    /** {@code description} throws where it would be stale. */
    GroupScaler(
            String name,
            ScalingConfig config,
            Admin admin,
            Supplier<GroupDescription> description,
            InstantSource clock) {
        this.name = name;
        this.description = description;
        this.clock = clock;
        group = admin.group(name);
        interval = config.interval.toJavaDuration();
        checkArgument(interval.compareTo(SHORTEST_INTERVAL) >= 0, "interval is at least 100ms");
        policy = new Policy(config);
        trend = new Trend(config.coolDown.toJavaDuration());
        meter = new LoadMeter(config.source, config.stream);
    }

    /** Evaluates, unless that was done within the interval. */
    synchronized void refresh() {
        Evaluation last = latest;
        if (last == null || System.nanoTime() - last.startedNanos() >= interval.toNanos()) {
            evaluate();
        }
    }

    synchronized void evaluate() {
        long started = System.nanoTime();
        try {
            Load load = meter.measure(description.get());
            Instant now = clock.instant();
            if (!load.workableIsKnown()) {
                trend.forget();
            }
            double growth = load.workableIsKnown() ? trend.growth(now.toEpochMilli(), load.workableTotal()) : 1;
            // Also while the lag is unknown, so that bounds and schedules still reach the command.
            SharedState state = SharedState.update(
                    group, stored -> stored.with(policy.decide(basis(stored, load, now), load, growth, now)));
            decided = true;
            boolean usable = load.isUsable() || load.workableIsKnown() || !policy.usesLag();
            latest = new Evaluation(started, usable ? answer(state, load, now) : null, String.valueOf(load.missing()));
        } catch (LeaseholdException e) {
            latest = new Evaluation(started, null, e.getMessage());
        }
    }

    /** Whether the stored decision has been looked at here, so that it is fit to act on. */
    boolean hasDecided() {
        return decided;
    }

    /** An old decision that the fleet has outgrown was followed by nobody, and must not cut the fleet at a stroke. */
    private @Nullable Decision basis(SharedState stored, Load load, Instant now) {
        Decision found = stored.decision();
        boolean outgrown = !decided
                && found != null
                && load.agents() > found.agents()
                && now.toEpochMilli() - found.changedAtMillis() > TIME_TO_FOLLOW.toMillis();
        return outgrown ? null : found;
    }

    /** The latest answer, unless it is stale. */
    Scaling answer() {
        Evaluation last = latest;
        if (last == null
                || System.nanoTime() - last.startedNanos()
                        > interval.plus(LEEWAY).toNanos()) {
            throw stale("it has not been measured in time");
        }
        if (last.answer() == null) {
            throw stale(last.trouble());
        }
        return last.answer();
    }

    private Scaling answer(SharedState state, Load load, Instant now) {
        Decision decision = requireNonNull(state.decision());
        Policy.Bounds bounds = policy.boundsAt(now, load.partitions());
        return new Scaling(
                name,
                decision.agents(),
                load.isUsable() ? load.total() : null,
                load.agents(),
                bounds.min(),
                bounds.max(),
                bounds.schedule() == null ? null : bounds.schedule().toString(),
                decision.reason(),
                state.error());
    }

    private LeaseholdException stale(String why) {
        return new LeaseholdException(
                LeaseholdException.Kind.UNAVAILABLE, "the load of group \"" + name + "\" is unknown: " + why);
    }

    @Override
    public void close() {
        meter.close();
    }
}
