package dev.leasehold.service.view;

import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import dev.leasehold.core.model.LeaseholdException;
import dev.leasehold.core.store.GroupRef;
import dev.leasehold.core.store.Key;
import dev.leasehold.core.store.Op;
import dev.leasehold.core.store.Reply;
import dev.leasehold.core.store.Request;
import dev.leasehold.core.store.Store;
import dev.leasehold.core.store.Stored;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The copies of all groups, as a store that answers at once and cannot be written. */
final class Replica implements Store {
    private final Map<String, GroupCopy> copies = new ConcurrentHashMap<>();
    private final Map<String, LeaseholdException> unreadable = new ConcurrentHashMap<>();
    private final HistoryCache history;

    private volatile long asOfMillis;

    Replica(HistoryCache history) {
        this.history = history;
    }

    /** Every change up to this time is in the copies. Silence is judged as of then. */
    void completeUpTo(long millis) {
        asOfMillis = millis;
    }

    @Nullable
    GroupCopy copy(String group) {
        return copies.get(group);
    }

    Set<String> names() {
        return new TreeSet<>(Sets.union(copies.keySet(), unreadable.keySet()));
    }

    void put(String group, GroupCopy copy) {
        copies.put(group, copy);
        unreadable.remove(group);
    }

    void putUnreadable(String group, LeaseholdException why) {
        unreadable.put(group, why);
        copies.remove(group);
    }

    void remove(String group) {
        copies.remove(group);
        unreadable.remove(group);
        history.forget(group);
    }

    /** For after a disconnection, since the ensemble may have been restored or replaced. */
    void forgetHistory() {
        history.forgetAll();
    }

    @Override
    public void submit(GroupRef group, Request request, Consumer<Reply> onReply) {
        Reply reply;
        try {
            reply = answer(group, request);
        } catch (LeaseholdException e) {
            reply = new Reply.Failed(e);
        }
        onReply.accept(reply);
    }

    private Reply answer(GroupRef group, Request request) {
        LeaseholdException failure = unreadable.get(group.name());
        GroupCopy copy = copies.get(group.name());
        if (failure != null) {
            throw failure;
        } else if (request instanceof Request.ListGroups) {
            return new Reply.Names(List.copyOf(names()));
        } else if (request instanceof Request.Read read) {
            return new Reply.Values(copy == null ? Map.of() : read(copy, read.keys()));
        } else if (request.equals(new Request.ListFolder(Key.Folder.MEMBERS, false))) {
            return new Reply.Listing(
                    copy == null ? List.of() : List.copyOf(copy.members().keySet()));
        } else if (request.equals(Request.Write.of(Op.touch(new Key.Clock())))) {
            return new Reply.Written(asOfMillis);
        }
        throw new LeaseholdException(
                LeaseholdException.Kind.DENIED, "the service's copy of the groups can only be read");
    }

    private Map<Key<?>, Stored<?>> read(GroupCopy copy, List<? extends Key<?>> keys) {
        Map<Key<?>, Stored<?>> found = Maps.newHashMapWithExpectedSize(keys.size());
        for (Key<?> key : keys) {
            Stored<?> stored = key instanceof Key.History entry ? history.get(copy.source(), entry) : copy.get(key);
            if (stored != null) {
                found.put(key, stored);
            }
        }
        return found;
    }

    @Override
    public void reconnect() {}

    @Override
    public void close() {}
}
