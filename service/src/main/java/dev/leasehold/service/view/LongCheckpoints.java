package dev.leasehold.service.view;

import dev.leasehold.admin.PartitionDescription;
import dev.leasehold.admin.internal.OpenGroup;
import dev.leasehold.core.model.LeaseholdException;
import dev.leasehold.core.model.PartitionRecord;
import dev.leasehold.core.model.PartitionSet;
import dev.leasehold.core.store.Key;
import dev.leasehold.core.store.Stored;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * A full group's checkpoints can fill 400 MiB. The view keeps only the beginning of one that is longer than its share
 * of a budget, and reads it again for whoever asks for it whole.
 */
final class LongCheckpoints {
    private static final int CHARACTERS_PER_GROUP = 10_000_000;
    private static final int KEPT = 64;
    private static final String MARK = "… (shortened)";

    /** The most that one request may hold of them, as an export does. */
    private static final int CHARACTERS_AT_ONCE = 50_000_000;

    /** Of those that are shortened, by partition. */
    private final Map<Integer, Integer> lengths = new ConcurrentHashMap<>();

    /** The record as the view keeps it, in a group of so many. */
    Stored<PartitionRecord> shorten(int number, Stored<PartitionRecord> stored, int records) {
        PartitionRecord record = stored.value();
        String checkpoint = record.checkpoint();
        if (checkpoint == null || checkpoint.length() <= CHARACTERS_PER_GROUP / Math.max(1, records)) {
            lengths.remove(number);
            return stored;
        }
        lengths.put(number, checkpoint.length());
        int end = Character.isLowSurrogate(checkpoint.charAt(KEPT)) ? KEPT - 1 : KEPT;
        PartitionRecord shortened = new PartitionRecord(
                record.name(),
                record.owner(),
                record.token(),
                checkpoint.substring(0, end) + MARK,
                record.cause(),
                record.previous(),
                record.ending(),
                record.status(),
                record.checkpointMillis());
        return new Stored<>(shortened, stored.version(), stored.modifiedMillis());
    }

    void requireRoomForAll() {
        if (lengths.values().stream().mapToLong(length -> length).sum() > CHARACTERS_AT_ONCE) {
            throw new LeaseholdException(
                    LeaseholdException.Kind.CONFLICT,
                    "the group's checkpoints total more than the 50 MB that the service takes at once; use the"
                            + " command line");
        }
    }

    /** A checkpoint that happens to end like a shortened one costs a needless read, and nothing else. */
    static boolean isShortened(PartitionDescription partition) {
        return partition.checkpoint() != null && partition.checkpoint().endsWith(MARK);
    }

    /** The partitions, with the present checkpoint in place of each shortened one. */
    static List<PartitionDescription> makeWhole(List<PartitionDescription> partitions, OpenGroup group) {
        var records = group.records(PartitionSet.of(partitions.stream()
                .filter(LongCheckpoints::isShortened)
                .mapToInt(PartitionDescription::partition)
                .toArray()));
        return partitions.stream()
                .map(each -> isShortened(each) ? with(each, records.get(new Key.Partition(each.partition()))) : each)
                .toList();
    }

    private static PartitionDescription with(PartitionDescription was, @Nullable Stored<PartitionRecord> stored) {
        String checkpoint = stored == null ? null : stored.value().checkpoint();
        return new PartitionDescription(
                was.partition(),
                was.name(),
                was.owner(),
                was.target(),
                was.fencingToken(),
                checkpoint,
                was.reason(),
                was.lagEvents(),
                was.lagSeconds(),
                was.stalled(),
                was.error(),
                was.paused(),
                was.pinnedTo(),
                was.pinStrict(),
                stored == null || checkpoint == null ? null : stored.value().checkpointedAt(stored.modifiedMillis()));
    }
}
