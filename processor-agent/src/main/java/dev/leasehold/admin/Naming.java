package dev.leasehold.admin;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.leasehold.admin.internal.Names;
import dev.leasehold.admin.internal.OpenGroup;
import dev.leasehold.core.model.LeaseholdException;
import dev.leasehold.core.model.Limits;
import dev.leasehold.core.model.PartitionRecord;
import dev.leasehold.core.model.PartitionSet;
import dev.leasehold.core.model.Settings;
import dev.leasehold.core.store.Key;
import dev.leasehold.core.store.Op;
import dev.leasehold.core.store.Stored;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Gives a record a name. It is always written in one transaction with the plan, so whoever has read the names as of a
 * plan, and replaces that plan, cannot take a number or a name twice.
 *
 * @param forgotten the record of a removed name that has to make room, or null if the record is new
 */
record Naming(int number, String name, @Nullable Stored<PartitionRecord> forgotten) {
    /** No forgotten name had a higher token, so a name's tokens grow even if it returns under another number. */
    private static final String TOKEN_FLOOR = "names.tokenFloor";

    /** Finds records for the names: new ones up to the limit, then those of removed names, longest unused first. */
    static List<Naming> allocate(OpenGroup group, Settings settings, List<String> names) {
        Limits.checkPartitionCount(settings.active().size() + names.size());
        List<Naming> namings = new ArrayList<>();
        Iterator<String> next = names.iterator();
        for (int number = settings.records(); number < Limits.PARTITIONS && next.hasNext(); number++) {
            namings.add(new Naming(number, next.next(), null));
        }
        if (next.hasNext()) {
            reusable(group, settings)
                    .limit(names.size() - namings.size())
                    .forEachOrdered(old -> namings.add(new Naming(old.getKey().number(), next.next(), old.getValue())));
        }
        if (next.hasNext()) {
            throw new LeaseholdException(
                    LeaseholdException.Kind.CONFLICT,
                    "the group is at its limit of 100,000 until its removed partitions are released; try again then");
        }
        return namings;
    }

    private static Stream<Map.Entry<Key.Partition, Stored<PartitionRecord>>> reusable(
            OpenGroup group, Settings settings) {
        Map<Key.Partition, Stored<PartitionRecord>> removed =
                group.records(PartitionSet.first(settings.records()).minus(settings.active()));
        Set<Key.OfMember> members = group.members().keySet();
        return removed.entrySet().stream()
                .filter(entry -> {
                    PartitionRecord.Owner owner = entry.getValue().value().owner();
                    return owner == null || !members.contains(new Key.OfMember(owner.incarnation()));
                })
                .sorted(Comparator.comparingLong(entry -> entry.getValue().modifiedMillis()));
    }

    /** An owner that left without releasing may hold the old name for one more lease duration. */
    static void outwaitFormerOwners(List<Naming> namings) {
        int longest = 0;
        for (Naming naming : namings) {
            PartitionRecord.Owner owner =
                    naming.forgotten == null ? null : naming.forgotten.value().owner();
            longest = Math.max(longest, owner == null ? 0 : owner.incarnation().leaseMillis());
        }
        Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(longest));
    }

    /** The settings that account for these records, without making them active. */
    static Settings noteIn(Settings settings, List<Naming> namings) {
        int records = 0;
        long highest = -1;
        for (Naming naming : namings) {
            records = Math.max(records, naming.number + 1);
            highest = Math.max(
                    highest,
                    naming.forgotten == null ? -1 : naming.forgotten.value().token());
        }
        Settings grown = settings.withRecords(records);
        return highest < 0
                ? grown
                : Names.noteReuse(grown)
                        .withAttribute(TOKEN_FLOOR, String.valueOf(Math.max(highest, tokenFloor(settings))));
    }

    static long countForgotten(List<Naming> namings) {
        return namings.stream().filter(naming -> naming.forgotten != null).count();
    }

    static long tokenFloor(Settings settings) {
        return Long.parseLong(settings.attributes().getOrDefault(TOKEN_FLOOR, "0"));
    }

    Op toOp(long tokenFloor) {
        Key.Partition key = new Key.Partition(number);
        PartitionRecord record = PartitionRecord.fresh(name, tokenFloor);
        return forgotten == null ? new Op.Create<>(key, record) : new Op.Update<>(key, record, forgotten.version());
    }
}
