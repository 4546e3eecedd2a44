package dev.leasehold.service.view;

import com.google.common.collect.Iterables;
import dev.leasehold.admin.internal.OpenGroup;
import dev.leasehold.admin.internal.StoreCalls;
import dev.leasehold.core.model.GroupHeader;
import dev.leasehold.core.model.LeaseholdException;
import dev.leasehold.core.store.GroupRef;
import dev.leasehold.core.store.Key;
import dev.leasehold.core.store.Reply;
import dev.leasehold.core.store.Request;
import dev.leasehold.core.store.Stored;
import dev.leasehold.service.view.GroupCopy.News;
import java.util.HashMap;
import java.util.Map;

/** Brings the replica up to date with the store. Used by one thread. */
final class Follower {
    private final StoreCalls calls;
    private final Changes changes;
    private final Replica replica;

    Follower(StoreCalls calls, Changes changes, Replica replica) {
        this.calls = calls;
        this.changes = changes;
        this.replica = replica;
    }

    /**
     * Reads whatever has changed, or everything if the watch was lost meanwhile.
     *
     * @return what is new in each group
     */
    Map<String, News> catchUp() {
        boolean rescan = false;
        long asOf;
        do {
            rescan |= changes.takeWatchLost();
            // Setting the watch again is harmless, and its answer proves that no earlier change is still on its way.
            asOf = SteadyClock.millis();
            calls.call(GroupRef.NONE, new Request.WatchAll());
        } while (changes.isWatchLost());
        Map<String, Map<Key<?>, Long>> changed = changes.take();
        if (rescan) {
            replica.forgetHistory();
            Reply.Names stored = (Reply.Names) calls.call(GroupRef.NONE, new Request.ListGroups());
            Iterables.concat(replica.names(), stored.names())
                    .forEach(name -> changed.put(name, Map.of(Key.HEADER, 0L)));
        }
        Map<String, News> news = new HashMap<>();
        changed.forEach((name, keys) -> news.put(name, update(name, keys)));
        for (String name : replica.names()) {
            GroupCopy copy = replica.copy(name);
            if (copy != null && copy.silenceChanged(asOf)) {
                news.put(name, News.OWNERSHIP);
            }
        }
        replica.completeUpTo(asOf);
        return news;
    }

    private News update(String name, Map<Key<?>, Long> keys) {
        GroupCopy copy = replica.copy(name);
        try {
            if (copy != null && !keys.containsKey(Key.HEADER)) {
                return copy.update(keys);
            }
            Stored<GroupHeader> header = calls.read(new GroupRef(name, 0), Key.HEADER);
            if (header != null && header.value().isComplete()) {
                replica.put(name, new GroupCopy(OpenGroup.of(calls, name, header)));
            } else {
                replica.remove(name);
            }
        } catch (LeaseholdException e) {
            if (e.kind() == LeaseholdException.Kind.UNAVAILABLE) {
                throw e;
            }
            replica.putUnreadable(name, e); // One bad group must not hide the others.
        }
        return News.OWNERSHIP;
    }
}
