package dev.leasehold.core.model;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.collect.ImmutableSortedMap;
import com.google.common.collect.ImmutableSortedSet;
import com.google.common.collect.Maps;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/**
 * A group's partitions and what operators have decided about them.
 *
 * @param named whether partitions have names
 * @param records how many partition records exist; a removed partition keeps its record, token and checkpoint
 * @param active the partitions that are part of the group now
 * @param drained the ids of agents that must own nothing
 * @param frozen whether moves that only improve fairness are held back
 * @param restartGrace how long a departed id's share waits for its return
 * @param settleDelay how long the membership must be unchanged before moves that only improve fairness
 * @param attributes small facts that features above the core attach to the group
 */
public record Settings(
        boolean named,
        int records,
        PartitionSet active,
        PartitionSet paused,
        Map<Integer, Pin> pins,
        Set<String> drained,
        boolean frozen,
        Duration restartGrace,
        Duration settleDelay,
        Map<String, String> attributes) {

    /** The attribute that names the stream which the group reads. */
    public static final String STREAM = "stream";

    /** The attribute that lists the stream's generations of partitions, once it was resized. */
    public static final String GENERATIONS = "stream.generations";

    /** The attribute whose presence keeps every partition unowned, because the group is moving elsewhere. */
    public static final String SEALED = "sealed";

    public Settings {
        checkArgument(records <= Limits.PARTITIONS, "a group has at most 100,000 partitions, not %s", records);
        checkArgument(active.end() <= records, "partition %s has no record", active.end() - 1);
        checkArgument(pins.size() <= Limits.PINS, "a group has at most 1,000 pins; unpin some first");
        checkArgument(
                drained.size() <= Limits.AGENTS, "a group has at most 1,000 drained ids; undrain those that are gone");
        restartGrace = Limits.checkDelay("restart grace", restartGrace);
        settleDelay = Limits.checkDelay("settle delay", settleDelay);
        pins = ImmutableSortedMap.copyOf(pins);
        drained = ImmutableSortedSet.copyOf(drained);
        attributes = ImmutableSortedMap.copyOf(attributes);
    }

    public static Settings numbered(int partitions) {
        return empty(false).withActive(PartitionSet.first(Limits.checkPartitionCount(partitions)));
    }

    /** A group with no partitions yet. */
    public static Settings empty(boolean named) {
        PartitionSet none = PartitionSet.EMPTY;
        return new Settings(named, 0, none, none, Map.of(), Set.of(), false, Duration.ZERO, Duration.ZERO, Map.of());
    }

    public Settings withActive(PartitionSet active) {
        return with(copy -> {
            copy.active = active;
            copy.records = Math.max(records, active.end());
        });
    }

    /** With at least so many records; the new ones are not active. */
    public Settings withRecords(int count) {
        return with(copy -> copy.records = Math.max(records, count));
    }

    /** Without these partitions, and without the pauses and pins that would otherwise meet their return. */
    public Settings without(PartitionSet removed) {
        return withActive(active.minus(removed))
                .withPaused(paused.minus(removed))
                .withPins(Maps.filterKeys(pins, partition -> !removed.contains(partition)));
    }

    public Settings withPaused(PartitionSet paused) {
        return with(copy -> copy.paused = paused);
    }

    public Settings withPins(Map<Integer, Pin> pins) {
        return with(copy -> copy.pins = pins);
    }

    public Settings withDrained(Set<String> drained) {
        return with(copy -> copy.drained = drained);
    }

    public Settings withFrozen(boolean frozen) {
        return with(copy -> copy.frozen = frozen);
    }

    public Settings withDelays(Duration restartGrace, Duration settleDelay) {
        return with(copy -> {
            copy.restartGrace = restartGrace;
            copy.settleDelay = settleDelay;
        });
    }

    public boolean sealed() {
        return attributes.containsKey(SEALED);
    }

    public Settings withAttribute(String key, String value) {
        Map<String, String> changed = new HashMap<>(attributes);
        changed.put(key, value);
        return withAttributes(changed);
    }

    public Settings withoutAttribute(String key) {
        return withAttributes(Maps.filterKeys(attributes, other -> !other.equals(key)));
    }

    public Settings withAttributes(Map<String, String> attributes) {
        return with(copy -> copy.attributes = attributes);
    }

    private Settings with(Consumer<Copy> change) {
        Copy copy = new Copy();
        change.accept(copy);
        return new Settings(
                named,
                copy.records,
                copy.active,
                copy.paused,
                copy.pins,
                copy.drained,
                copy.frozen,
                copy.restartGrace,
                copy.settleDelay,
                copy.attributes);
    }

    /** The components that can change, for as long as it takes to change them. */
    private final class Copy {
        int records = records();
        PartitionSet active = active();
        PartitionSet paused = paused();
        Map<Integer, Pin> pins = pins();
        Set<String> drained = drained();
        boolean frozen = frozen();
        Duration restartGrace = restartGrace();
        Duration settleDelay = settleDelay();
        Map<String, String> attributes = attributes();
    }
}
