package dev.leasehold.admin.internal;

import com.google.common.base.Ascii;
import com.google.common.base.Suppliers;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.primitives.Ints;
import dev.leasehold.core.model.LeaseholdException;
import dev.leasehold.core.model.Limits;
import dev.leasehold.core.model.PartitionSet;
import dev.leasehold.core.model.Settings;
import dev.leasehold.core.store.GroupRef;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What a group's partitions are called, removed ones included, as of some plan. Immutable. */
public final class Names {
    /** Counts the times that records were given other names. While it stands, names are only appended. */
    private static final String REUSES = "names.reuses";

    private final String group;
    private final Settings settings;
    private final List<@Nullable String> byNumber;
    private final Map<String, Integer> byName = new HashMap<>();

    /** Keeps the names last read, so that only new ones are read again. Thread-safe. */
    public static final class Memory {
        /** The header's time tells a group from its namesake in a ZooKeeper that was emptied. */
        private record Identity(GroupRef ref, long headerMillis) {}

        /** Made when first needed, since loading the cache's classes would slow every short command down. */
        private final Supplier<Cache<Identity, Names>> cache = Suppliers.memoize(
                () -> CacheBuilder.newBuilder().maximumSize(16).softValues().build());

        public Names of(OpenGroup group, Settings settings) {
            if (!settings.named()) {
                return new Names(group.ref().name(), settings, List.of());
            }
            Cache<Identity, Names> known = cache.get();
            Identity identity = new Identity(group.ref(), group.header().modifiedMillis());
            Names earlier = known.getIfPresent(identity);
            if (earlier == null
                    || reuses(earlier.settings) != reuses(settings)
                    || earlier.byNumber.size() > settings.records()) {
                earlier = new Names(group.ref().name(), settings, List.of());
            }
            Names names = earlier.extended(group, settings);
            known.put(identity, names);
            return names;
        }
    }

    private Names(String group, Settings settings, List<@Nullable String> byNumber) {
        this.group = group;
        this.byNumber = byNumber;
        this.settings = settings;
        for (int number = 0; number < byNumber.size(); number++) {
            String name = byNumber.get(number);
            if (name != null) {
                byName.put(name, number);
            }
        }
    }

    private Names extended(OpenGroup open, Settings settings) {
        if (byNumber.size() == settings.records()) {
            return this;
        }
        PartitionSet unread = PartitionSet.first(settings.records()).minus(PartitionSet.first(byNumber.size()));
        List<@Nullable String> all = new ArrayList<>(byNumber);
        all.addAll(Collections.nCopies(unread.size(), null));
        open.readRecords(
                unread, (number, record) -> all.set(number, record.value().name()));
        return new Names(group, settings, all);
    }

    /** The settings to write together with records whose names change. */
    public static Settings noteReuse(Settings settings) {
        return settings.withAttribute(REUSES, String.valueOf(reuses(settings) + 1));
    }

    /** Differs between two plans if a number may mean another name. */
    public static long reuses(Settings settings) {
        return Long.parseLong(settings.attributes().getOrDefault(REUSES, "0"));
    }

    /** Null in a numbered group. */
    public @Nullable String nameOf(int number) {
        return number < byNumber.size() ? byNumber.get(number) : null;
    }

    /** The number that a name, or in a numbered group a number as text, stands for. */
    public OptionalInt numberOf(String partition) {
        Integer number = settings.named() ? byName.get(partition) : Ints.tryParse(partition);
        return number == null || number < 0 ? OptionalInt.empty() : OptionalInt.of(number);
    }

    /** As {@link #numberOf}, refusing a partition that the group has never had. */
    public int knownNumber(String partition) {
        int number = numberOf(partition)
                .orElseThrow(() -> unknown(partition, settings.named() ? "" : "; its partitions are numbered"));
        if (number >= settings.records()) {
            throw unknown(partition, "; it has " + settings.active());
        }
        return number;
    }

    /** As {@link #numberOf}, refusing a partition that is not in the group now. */
    public int activeNumber(String partition, Settings now) {
        int number = knownNumber(partition);
        if (!now.active().contains(number)) {
            throw unknown(partition, now.named() ? "; it was removed" : "; it has " + now.active());
        }
        return number;
    }

    /** Such as {@code partition 3} or {@code partition "acme"}. */
    public String describe(int number) {
        String name = nameOf(number);
        return "partition " + (name == null ? String.valueOf(number) : "\"" + name + "\"");
    }

    private LeaseholdException unknown(String partition, String hint) {
        String shown = Ascii.truncate(partition, 2 * Limits.NAME_CHARACTERS, "...");
        return new LeaseholdException(
                LeaseholdException.Kind.NOT_FOUND, "group \"" + group + "\" has no partition \"" + shown + "\"" + hint);
    }
}
