package dev.leasehold.service.view;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.leasehold.admin.internal.OpenGroup;
import dev.leasehold.core.model.Limits;
import dev.leasehold.core.plan.HistoryEntry;
import dev.leasehold.core.store.GroupRef;
import dev.leasehold.core.store.Key;
import dev.leasehold.core.store.Stored;
import org.jspecify.annotations.Nullable;

/** History can be large and never changes, so an entry is fetched when first asked for. Thread-safe. */
final class HistoryCache {
    private static final int BYTES = 32 << 20;

    /** An entry takes the slot of the one that the store dropped for it. */
    private record Slot(GroupRef group, long index) {}

    private record Fetched(long epoch, @Nullable Stored<HistoryEntry> stored) {}

    private final Cache<Slot, Fetched> entries = CacheBuilder.newBuilder()
            .maximumWeight(BYTES)
            .weigher((Slot slot, Fetched fetched) ->
                    fetched.stored() == null ? 100 : weight(fetched.stored().value()))
            .build();

    private final Runnable requireStore;

    /** {@code requireStore} throws while the store is known to be away, so that no request waits for each entry in turn. */
    HistoryCache(Runnable requireStore) {
        this.requireStore = requireStore;
    }

    @Nullable
    Stored<HistoryEntry> get(OpenGroup group, Key.History key) {
        Slot slot = new Slot(group.ref(), key.epoch() % Limits.HISTORY_ENTRIES);
        Fetched fetched = entries.getIfPresent(slot);
        if (fetched == null || fetched.epoch() != key.epoch()) {
            requireStore.run();
            fetched = new Fetched(key.epoch(), group.calls().read(group.ref(), key));
            entries.put(slot, fetched);
        }
        return fetched.stored();
    }

    void forget(String group) {
        entries.asMap().keySet().removeIf(slot -> slot.group().name().equals(group));
    }

    void forgetAll() {
        entries.invalidateAll();
    }

    private static int weight(HistoryEntry entry) {
        return 400
                + entry.reason().length()
                + entry.partitions().end() / 8
                + 60 * (entry.moves().size() + entry.agents().size());
    }
}
