package dev.leasehold.events;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Comparators;
import com.google.common.collect.Maps;
import dev.leasehold.admin.internal.OpenGroup;
import dev.leasehold.core.model.Incarnation;
import dev.leasehold.core.model.LeaseholdException;
import dev.leasehold.core.model.PartitionSet;
import dev.leasehold.core.model.Settings;
import dev.leasehold.core.plan.HistoryEntry;
import dev.leasehold.core.plan.Planner;
import dev.leasehold.events.CheckpointReset.Change;
import dev.leasehold.source.Position;
import dev.leasehold.source.Source;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Writes a reset's checkpoints while their partitions are paused. */
final class CheckpointWriter {
    /** The partitions that a reset paused, as opposed to an operator. */
    private static final String PAUSED_HERE = "checkpointReset.paused";

    /** After this the write goes ahead: its version and token fence an owner that has not let go. */
    private static final Duration RELEASE_WAIT = Duration.ofSeconds(40);

    private final OpenGroup group;

    CheckpointWriter(OpenGroup group) {
        this.group = group;
    }

    /** Refuses a partition that cannot be set without the others. */
    static void checkAlone(String group, Settings settings, int partition) {
        if (Succession.of(settings).finished().contains(partition)) {
            throw new LeaseholdException(
                    LeaseholdException.Kind.CONFLICT,
                    "group \"" + group + "\" has finished partition " + partition + ", which a resize sealed. Replaying"
                            + " it alone would put its keys out of order; set all partitions to a time instead");
        }
    }

    void write(List<Change> changes, @Nullable Source source, String actor) throws InterruptedException {
        PartitionSet partitions =
                PartitionSet.of(changes.stream().mapToInt(Change::partition).toArray());
        PartitionSet held = Succession.of(group.plan().value().settings()).onwardFrom(partitions);
        group.replan(
                plan -> {
                    if (changes.size() == 1) {
                        // It may have been finished since the change was planned. Once paused, it cannot be.
                        checkAlone(
                                group.ref().name(),
                                plan.settings(),
                                changes.get(0).partition());
                    }
                    return Planner.Input.of(plan).with(pause(plan.settings(), held));
                },
                note(partitions, "paused to set checkpoints"),
                actor);
        awaitRelease(held);
        if (source != null) {
            // Before the records, and after the owners' last word: trimming must not pass a rewound position.
            Map<Integer, Position> positions = changes.stream()
                    .collect(
                            Collectors.toMap(Change::partition, change -> Position.parse(requireNonNull(change.to()))));
            source.retention()
                    .ifPresent(retention -> retention.record(group.ref().name(), positions));
        }
        Map<Integer, Change> byPartition = Maps.uniqueIndex(changes, Change::partition);
        GroupRecords records = new GroupRecords(group);
        records.setCheckpoints(
                partitions,
                number -> Optional.ofNullable(
                        requireNonNull(byPartition.get(number)).to()));
        group.replan(
                plan -> Planner.Input.of(plan).with(resume(reopen(plan.settings(), changes, partitions, records))),
                note(partitions, "resumed with checkpoints set"),
                actor);
    }

    private Settings reopen(Settings settings, List<Change> changes, PartitionSet partitions, GroupRecords records) {
        if (!settings.attributes().containsKey(Settings.STREAM)) {
            return settings;
        }
        Succession succession = Succession.of(settings);
        if (partitions.stream().anyMatch(succession.finished()::contains)) {
            // A fence that is kept per key has seen the tokens of later generations.
            records.liftTokens(succession, succession.onwardFrom(partitions));
        }
        Map<String, String> attributes = new HashMap<>(settings.attributes());
        if (succession.onwardFrom(settings.active()).minus(partitions).isEmpty()) {
            attributes.remove(StreamBinding.RESUME_AT);
            String to = changes.get(0).to();
            // Running agents know every generation, and those to come begin after that time.
            if (to != null
                    && Target.parse(to) instanceof Target.After after
                    && renewing().isEmpty()) {
                // Never a later time than now, which would skip events after some future resize.
                Instant now = Instant.ofEpochMilli(group.nowMillis());
                attributes.put(
                        StreamBinding.RESUME_AT,
                        Comparators.min(after.time(), now).toString());
            }
        }
        return succession.reopen(partitions).settings().withAttributes(attributes);
    }

    private static Settings pause(Settings settings, PartitionSet partitions) {
        return pausedHere(
                settings.withPaused(settings.paused().plus(partitions)),
                pausedHere(settings).plus(partitions.minus(settings.paused())));
    }

    private static Settings resume(Settings settings) {
        return pausedHere(settings.withPaused(settings.paused().minus(pausedHere(settings))), PartitionSet.EMPTY);
    }

    private void awaitRelease(PartitionSet partitions) throws InterruptedException {
        long deadline = System.nanoTime() + RELEASE_WAIT.toNanos();
        while (System.nanoTime() - deadline < 0) {
            Set<Incarnation> renewing = renewing();
            if (group.records(partitions).values().stream()
                    .map(stored -> stored.value().owner())
                    .noneMatch(owner -> owner != null && renewing.contains(owner.incarnation()))) {
                return;
            }
            Thread.sleep(20 + partitions.size() / 100);
        }
    }

    private Set<Incarnation> renewing() {
        long now = group.nowMillis();
        return OpenGroup.renewing(group.members(), now);
    }

    private static HistoryEntry.Note note(PartitionSet partitions, String what) {
        return new HistoryEntry.Note("partitions " + partitions + " " + what, partitions, List.of());
    }

    private static PartitionSet pausedHere(Settings settings) {
        return PartitionSet.copyOf(
                BitSet.valueOf(Base64.getDecoder().decode(settings.attributes().getOrDefault(PAUSED_HERE, ""))));
    }

    private static Settings pausedHere(Settings settings, PartitionSet partitions) {
        Map<String, String> attributes = new HashMap<>(settings.attributes());
        attributes.remove(PAUSED_HERE);
        if (!partitions.isEmpty()) {
            attributes.put(
                    PAUSED_HERE,
                    Base64.getEncoder().encodeToString(partitions.toBitSet().toByteArray()));
        }
        return settings.withAttributes(attributes);
    }
}
