package dev.leasehold.core.simulation;

import dev.leasehold.core.store.Contents;
import dev.leasehold.core.store.InMemoryStore;
import dev.leasehold.core.store.Key;
import dev.leasehold.core.store.Reply;
import dev.leasehold.core.store.Request;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.function.Consumer;

/** One server's copy of the data, and the watches that its clients have left on it. */
final class Server {
    /** How a server is doing. */
    enum Health {
        WELL,
        /** Serves old data until a client's write makes it catch up. */
        LAGGING,
        /** Cut off from the leader: serves old data, and never answers a write. */
        ISOLATED,
        /** Answers nothing. */
        BLACK_HOLED
    }

    private final Contents contents = new Contents();
    private final Map<Key<?>, Set<Consumer<Key<?>>>> watches = new HashMap<>();
    private final Queue<Runnable> backlog = new ArrayDeque<>();
    private Health health = Health.WELL;

    Health health() {
        return health;
    }

    void become(Health next) {
        health = next;
        if (next == Health.WELL) {
            catchUp();
        }
    }

    boolean isBehind() {
        return !backlog.isEmpty();
    }

    Reply apply(Request request, long wallMillis) {
        return contents.apply(Ensemble.GROUP, request, wallMillis, this::fire);
    }

    /** Takes a write that the leader has committed. */
    void replicate(Request request, long wallMillis) {
        backlog.add(() -> apply(request, wallMillis));
        if (health == Health.WELL) {
            catchUp();
        }
    }

    void catchUp() {
        while (!backlog.isEmpty()) {
            backlog.remove().run();
        }
    }

    Reply read(Request request, Consumer<Key<?>> watcher) {
        Reply reply = apply(request, 0);
        Key<?> watched = InMemoryStore.watchedBy(request, reply);
        if (watched != null) {
            watches.computeIfAbsent(watched, unused -> new LinkedHashSet<>()).add(watcher);
        }
        return reply;
    }

    private void fire(Contents.Place place) {
        Set<Consumer<Key<?>>> watchers = watches.remove(place.key());
        if (watchers != null) {
            watchers.forEach(watcher -> watcher.accept(place.key()));
        }
    }
}
