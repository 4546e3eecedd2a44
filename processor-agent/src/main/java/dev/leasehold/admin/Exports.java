package dev.leasehold.admin;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.collect.Maps;
import dev.leasehold.admin.internal.Catalog;
import dev.leasehold.admin.internal.OpenGroup;
import dev.leasehold.admin.internal.Restoration;
import dev.leasehold.core.model.Limits;
import dev.leasehold.core.model.PartitionRecord;
import dev.leasehold.core.model.PartitionSet;
import dev.leasehold.core.model.Pin;
import dev.leasehold.core.model.Settings;
import dev.leasehold.core.model.WorkStatus;
import dev.leasehold.core.store.Key;
import dev.leasehold.core.store.Stored;
import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Turns a group into a {@link GroupExport}, and back. */
final class Exports {
    /** More leases than one partition can have had between a backup and the loss of its group. */
    private static final long TOKEN_MARGIN = 1L << 32;

    /** Leaves room below 2^53 for the margin and the time, and for tokens that are raised by as much again. */
    private static final long HIGHEST_TOKEN = (1L << 52) - (1L << 44);

    private static final int ATTRIBUTE_CHARACTERS = 32 * 1024;

    private Exports() {}

    static GroupExport read(OpenGroup group) {
        Settings settings = group.plan().value().settings();
        Map<Key.Partition, Stored<PartitionRecord>> records = group.records(PartitionSet.first(settings.records()));
        long floor = Math.max(group.header().value().tokenFloor(), Naming.tokenFloor(settings));
        List<GroupExport.Partition> partitions = new ArrayList<>();
        for (int number = 0; number < settings.records(); number++) {
            Stored<PartitionRecord> stored = records.get(new Key.Partition(number));
            PartitionRecord record = stored == null ? PartitionRecord.fresh(null, floor) : stored.value();
            Pin pin = settings.pins().get(number);
            partitions.add(new GroupExport.Partition(
                    number,
                    record.name(),
                    record.token(),
                    record.checkpoint(),
                    !settings.active().contains(number) || (settings.named() && record.name() == null),
                    settings.paused().contains(number),
                    pin == null ? null : pin.agent(),
                    pin != null && pin.strict()));
        }
        return new GroupExport(
                GroupExport.FORMAT,
                group.ref().name(),
                settings.attributes().containsKey(Sealing.FINISHED),
                settings.named(),
                settings.frozen(),
                settings.restartGrace().toMillis(),
                settings.settleDelay().toMillis(),
                List.copyOf(settings.drained()),
                withoutSeal(settings.attributes()),
                floor,
                partitions);
    }

    static long restore(Catalog catalog, String name, GroupExport export) {
        List<PartitionRecord> records = records(export);
        long highest =
                records.stream().mapToLong(PartitionRecord::token).reduce(checkToken(export.tokenFloor()), Math::max);
        // The time keeps a second import of one file above the first, of whose tokens the file knows nothing.
        // It is in both terms, since the tokens of a group that was itself imported can be ahead of the microseconds.
        long millis = System.currentTimeMillis();
        long floor = Math.max(highest + TOKEN_MARGIN + millis, Math.min(HIGHEST_TOKEN, millis * 1_000));
        return new Restoration(catalog).restore(name, settings(export), records, floor);
    }

    private static List<PartitionRecord> records(GroupExport export) {
        List<PartitionRecord> records = new ArrayList<>();
        Set<String> names = new HashSet<>();
        for (GroupExport.Partition partition : export.partitions()) {
            int number = records.size();
            String name = partition.name();
            checkArgument(
                    partition.partition() == number,
                    "the export lists partition %s where %s belongs",
                    partition.partition(),
                    number);
            if (name == null) {
                checkArgument(!export.named() || partition.removed(), "partition %s of the export has no name", number);
            } else {
                checkArgument(export.named(), "partition %s has a name, but the export is of a numbered group", number);
                checkArgument(names.add(Limits.checkPartitionName(name)), "the export has the name \"%s\" twice", name);
            }
            String checkpoint = partition.checkpoint() == null ? null : Limits.checkCheckpoint(partition.checkpoint());
            records.add(PartitionRecord.fresh(name, checkToken(partition.fencingToken()))
                    .withProgress(checkpoint, WorkStatus.UNKNOWN));
        }
        return records;
    }

    private static Settings settings(GroupExport export) {
        BitSet active = new BitSet();
        BitSet paused = new BitSet();
        Map<Integer, Pin> pins = new HashMap<>();
        for (GroupExport.Partition partition : export.partitions()) {
            active.set(partition.partition(), !partition.removed());
            paused.set(partition.partition(), partition.paused());
            if (partition.pinnedTo() != null) {
                pins.put(
                        partition.partition(),
                        new Pin(Limits.checkAgentId(partition.pinnedTo()), partition.pinStrict()));
            }
        }
        export.drained().forEach(Limits::checkAgentId);
        checkArgument(export.named() || !active.isEmpty(), "the export has no partitions");
        checkArgument(
                export.attributes().toString().length() <= ATTRIBUTE_CHARACTERS,
                "the export's attributes exceed 32,768 characters");
        return new Settings(
                export.named(),
                export.partitions().size(),
                PartitionSet.copyOf(active),
                PartitionSet.copyOf(paused),
                pins,
                Set.copyOf(export.drained()),
                export.frozen(),
                Duration.ofMillis(export.restartGraceMillis()),
                Duration.ofMillis(export.settleDelayMillis()),
                withoutSeal(export.attributes()));
    }

    private static Map<String, String> withoutSeal(Map<String, String> attributes) {
        return Maps.filterKeys(attributes, key -> !key.startsWith(Settings.SEALED));
    }

    private static long checkToken(long token) {
        checkArgument(token >= 0 && token <= HIGHEST_TOKEN, "the export's token %s is out of range", token);
        return token;
    }
}
