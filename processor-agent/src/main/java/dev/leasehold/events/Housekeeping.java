package dev.leasehold.events;

import dev.leasehold.source.Generation;
import dev.leasehold.source.Layout;
import dev.leasehold.source.Position;
import dev.leasehold.source.Source;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;

/** A processor's part in a stream's retention: it tells the source how far the group has got, and trims. */
final class Housekeeping {
    /** In the monitor's rounds: with the default interval, once a minute. */
    private static final int TRIM_EVERY = 60;

    private final Source source;
    private final String group;
    private final DeletedGroups deletedGroups;
    private final Map<PartitionWork, Position> recorded = new HashMap<>();
    private long roundsWithPartitions;

    Housekeeping(Source source, String group, DeletedGroups deletedGroups) {
        this.deletedGroups = deletedGroups;
        this.source = source;
        this.group = group;
    }

    /** Tells the source what is stored, never what is only handled: a crash goes back to the checkpoint. */
    void record(Set<PartitionWork> works) {
        recorded.keySet().retainAll(works);
        Map<PartitionWork, Position> changed = storedBy(works);
        changed.entrySet()
                .removeIf(stored -> stored.getValue().equals(recorded.get(stored.getKey()))
                        || !stored.getKey().lease().isValid());
        tell(changed);
        recorded.putAll(changed);
    }

    /** The first round trims too, since the processor may be a job that never runs for a minute. */
    void trimIfDue(Set<Integer> owned) {
        if (!owned.isEmpty() && roundsWithPartitions++ % TRIM_EVERY == 0) {
            trim(owned);
        }
    }

    /** A next owner records the checkpoint that it finds, but the last agent of a group has no successor. */
    void finish(Collection<PartitionWork> released) {
        Set<Integer> partitions = tell(storedBy(released));
        if (roundsWithPartitions == 0 && !partitions.isEmpty()) {
            trim(partitions);
        }
    }

    private static Map<PartitionWork, Position> storedBy(Collection<PartitionWork> works) {
        // In order, so that of two leases on one partition the later one counts.
        Map<PartitionWork, Position> stored = new LinkedHashMap<>();
        works.forEach(work -> work.progress.stored().ifPresent(position -> stored.put(work, position)));
        return stored;
    }

    /** Returns the partitions. */
    private Set<Integer> tell(Map<PartitionWork, Position> stored) {
        Map<Integer, Position> positions = new HashMap<>();
        stored.forEach((work, position) -> positions.put(work.lease().partition(), position));
        if (!positions.isEmpty()) {
            source.retention().ifPresent(retention -> retention.record(group, positions));
        }
        return positions.keySet();
    }

    /** Finished partitions have no owner, so the owners of the current ones share them out. */
    private void trim(Set<Integer> owned) {
        source.retention().ifPresent(retention -> {
            Layout layout = source.layout();
            Generation current = layout.current();
            retention.trim(layout.partitions().stream()
                    .filter(partition -> owned.contains(partition)
                            || (layout.isSealed(partition)
                                    && owned.contains(current.firstPartition() + partition % current.size())))
                    .toList());
            if (!layout.sealed().isEmpty()) {
                retention.cleanUp();
            }
            if (owned.contains(current.firstPartition())) {
                deletedGroups.forgetIn(retention);
            }
        });
    }
}
