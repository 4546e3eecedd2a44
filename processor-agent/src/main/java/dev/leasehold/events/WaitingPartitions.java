package dev.leasehold.events;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import dev.leasehold.admin.internal.OpenGroup;
import dev.leasehold.source.Bounds;
import dev.leasehold.source.Position;
import dev.leasehold.source.Retention;
import dev.leasehold.source.Source;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Partitions that wait after a resize have no owner, so the owner of the one that they wait for looks after them. */
final class WaitingPartitions {
    private final Source source;
    private final String group;
    private Set<Integer> heldBack = Set.of();

    WaitingPartitions(Source source, String group) {
        this.source = source;
        this.group = group;
    }

    /** Returns, for owned partitions, how many events are in those that wait for them. */
    Map<Integer, Long> lookAfter(OpenGroup open, Set<Integer> owned) {
        Map<Integer, Integer> waiting =
                Maps.filterValues(Succession.of(open.plan().value().settings()).waiting(), owned::contains);
        Map<Integer, Bounds> bounds = source.bounds(List.copyOf(waiting.keySet()));
        Map<Integer, Long> events = new HashMap<>();
        Map<Integer, Position> unplaced = new HashMap<>();
        open.readRecords(Succession.setOf(bounds.keySet()), (partition, record) -> {
            String checkpoint = record.value().checkpoint();
            Bounds within = requireNonNull(bounds.get(partition));
            events.merge(requireNonNull(waiting.get(partition)), Checkpoint.eventsAfter(checkpoint, within), Long::sum);
            if (Optional.ofNullable(checkpoint).flatMap(Checkpoint::whole).isEmpty()) {
                unplaced.put(partition, within.start());
            }
        });
        if (!heldBack.containsAll(unplaced.keySet())) {
            source.retention().ifPresent(retention -> holdBack(retention, unplaced));
        }
        heldBack = unplaced.keySet();
        return events;
    }

    /** None of the owned partitions is sealed. */
    void rest() {
        heldBack = Set.of();
    }

    /** After a reset without the source, or a new group of an old name, the source believes that these were read. */
    private void holdBack(Retention retention, Map<Integer, Position> starts) {
        Map<Integer, Long> passed = retention.groups().getOrDefault(group, Map.of());
        Map<Integer, Position> rewound = Maps.filterEntries(
                starts,
                start -> passed.getOrDefault(start.getKey(), 0L)
                        > start.getValue().offset());
        if (!rewound.isEmpty()) {
            retention.record(group, rewound);
        }
    }
}
