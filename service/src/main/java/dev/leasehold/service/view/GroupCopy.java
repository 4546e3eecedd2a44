package dev.leasehold.service.view;

import com.google.common.collect.Iterables;
import com.google.common.collect.Sets;
import dev.leasehold.admin.internal.OpenGroup;
import dev.leasehold.core.model.Incarnation;
import dev.leasehold.core.model.MemberState;
import dev.leasehold.core.model.PartitionRecord;
import dev.leasehold.core.model.PartitionSet;
import dev.leasehold.core.model.Settings;
import dev.leasehold.core.plan.Plan;
import dev.leasehold.core.store.Key;
import dev.leasehold.core.store.Stored;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The stored values of one group. Members carry the time of their last renewal on the {@link SteadyClock}, in place of
 * the store's wall clock. Only the view's thread updates it; any thread reads.
 */
final class GroupCopy {
    /** How soon people should hear of a change. */
    enum News {
        NONE,
        /** Only checkpoints or reports, which may come in thousands. */
        PROGRESS,
        OWNERSHIP
    }

    final LongCheckpoints longCheckpoints = new LongCheckpoints();

    private final OpenGroup source;
    private final Map<Key.Partition, Stored<PartitionRecord>> records = new ConcurrentHashMap<>();
    private final NavigableMap<Incarnation, Stored<MemberState>> members = new ConcurrentSkipListMap<>();
    private volatile Stored<Plan> plan;
    private Set<Incarnation> renewing = Set.of();

    /** Reads the whole group. */
    GroupCopy(OpenGroup source) {
        this.source = source;
        plan = source.plan();
        int count = plan.value().settings().records();
        read(PartitionSet.first(count), count)
                .forEach((number, record) -> records.put(new Key.Partition(number), record));
        // Only here is the store's clock needed: for the age of what was written before the watch began.
        long offset = source.nowMillis() - SteadyClock.millis();
        source.members()
                .forEach((key, member) -> members.put(key.incarnation(), at(member, member.modifiedMillis() - offset)));
    }

    OpenGroup source() {
        return source;
    }

    /** Reads the keys again; each comes with the time of its change. */
    News update(Map<Key<?>, Long> changed) {
        Set<Key.Partition> partitions = Sets.newHashSet(Iterables.filter(changed.keySet(), Key.Partition.class));
        Set<Key.OfMember> agents = Sets.newHashSet(Iterables.filter(changed.keySet(), Key.OfMember.class));
        boolean ownership = changed.containsKey(Key.PLAN);
        Stored<Plan> next = ownership ? source.plan() : plan;
        // The plan may be newer than the keys, and speak of records whose events are yet to be taken.
        Settings before = plan.value().settings();
        Settings after = next.value().settings();
        IntStream.concat(
                        IntStream.range(before.records(), after.records()),
                        after.active().minus(before.active()).stream())
                .forEach(number -> partitions.add(new Key.Partition(number)));
        var found = read(
                PartitionSet.of(
                        partitions.stream().mapToInt(Key.Partition::number).toArray()),
                after.records());
        for (Key.Partition key : partitions) {
            Stored<PartitionRecord> stored = found.get(key.number());
            ownership |= put(key, stored);
            PartitionRecord.Owner owner = stored == null ? null : stored.value().owner();
            if (owner != null && !members.containsKey(owner.incarnation())) {
                agents.add(new Key.OfMember(owner.incarnation())); // It may have joined since the keys were taken.
            }
        }
        var present = source.calls().readAll(source.ref(), List.copyOf(agents));
        for (Key.OfMember key : agents) {
            ownership |= put(key.incarnation(), present.get(key), changed.getOrDefault(key, SteadyClock.millis()));
        }
        plan = next;
        return ownership ? News.OWNERSHIP : partitions.isEmpty() ? News.NONE : News.PROGRESS;
    }

    /** Whether a member has fallen silent, or has renewed after all, since the last call. */
    boolean silenceChanged(long nowMillis) {
        Set<Incarnation> before = renewing;
        renewing = members.entrySet().stream()
                .filter(member -> nowMillis < silentAt(member))
                .map(Map.Entry::getKey)
                .collect(Collectors.toSet());
        return !renewing.equals(before);
    }

    /** When the next member falls silent, unless it renews. */
    long nextSilenceMillis() {
        return members.entrySet().stream()
                .filter(member -> renewing.contains(member.getKey()))
                .mapToLong(GroupCopy::silentAt)
                .min()
                .orElse(Long.MAX_VALUE);
    }

    @Nullable
    Stored<?> get(Key<?> key) {
        if (key instanceof Key.Partition partition) {
            return records.get(partition);
        } else if (key instanceof Key.OfMember member) {
            return members.get(member.incarnation());
        }
        return key instanceof Key.Header ? source.header() : key instanceof Key.CurrentPlan ? plan : null;
    }

    /** Oldest first. */
    NavigableMap<Incarnation, Stored<MemberState>> members() {
        return members;
    }

    private Map<Integer, Stored<PartitionRecord>> read(PartitionSet partitions, int groupSize) {
        Map<Integer, Stored<PartitionRecord>> found = new HashMap<>();
        source.readRecords(
                partitions, (number, record) -> found.put(number, longCheckpoints.shorten(number, record, groupSize)));
        return found;
    }

    /** Returns whether its owner changed. */
    private boolean put(Key.Partition key, @Nullable Stored<PartitionRecord> stored) {
        Stored<PartitionRecord> before = stored == null ? records.remove(key) : records.put(key, stored);
        return before == null
                || stored == null
                || !Objects.equals(before.value().owner(), stored.value().owner());
    }

    /** Returns whether it came or went. */
    private boolean put(Incarnation member, @Nullable Stored<MemberState> stored, long atMillis) {
        if (stored == null) {
            return members.remove(member) != null;
        }
        return members.put(member, at(stored, atMillis)) == null;
    }

    private static long silentAt(Map.Entry<Incarnation, Stored<MemberState>> member) {
        return member.getValue().modifiedMillis() + member.getKey().leaseMillis() + 1;
    }

    private static Stored<MemberState> at(Stored<MemberState> member, long millis) {
        return new Stored<>(member.value(), member.version(), millis);
    }
}
