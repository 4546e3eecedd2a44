package dev.leasehold.core.store;

import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** A store within one JVM that answers at once and never fails, for tests that need no ZooKeeper. */
public final class InMemoryStore implements Store.Connector {
    private final Contents contents = new Contents();
    private final Map<Contents.Place, Set<Connection>> watches = new HashMap<>();
    private final Set<Connection> watchingAll = new LinkedHashSet<>();
    private final LongSupplier wallClockMillis;

    public InMemoryStore(LongSupplier wallClockMillis) {
        this.wallClockMillis = wallClockMillis;
    }

    @Override
    public Store connect(Store.Observer observer, Duration longestPause) {
        return new Connection(observer);
    }

    private synchronized void apply(Connection from, GroupRef group, Request request, Consumer<Reply> onReply) {
        Reply reply = contents.apply(group, request, wallClockMillis.getAsLong(), this::fire);
        Key<?> watched = watchedBy(request, reply);
        if (watched != null) {
            watches.computeIfAbsent(new Contents.Place(group, watched), unused -> new LinkedHashSet<>())
                    .add(from);
        } else if (request instanceof Request.WatchAll) {
            watchingAll.add(from);
        }
        onReply.accept(reply);
    }

    /** The key that the request, so answered, leaves a watch on. */
    public static @Nullable Key<?> watchedBy(Request request, Reply reply) {
        if (request instanceof Request.Watch watch && reply instanceof Reply.Values values) {
            return values.found().isEmpty() ? null : watch.key();
        }
        return request instanceof Request.ListFolder list && list.watch() && reply instanceof Reply.Listing
                ? list.folder()
                : null;
    }

    private void fire(Contents.Place place) {
        if (!(place.key() instanceof Key.Folder)) {
            watchingAll.forEach(watcher -> watcher.observer.changed(place.group(), place.key()));
        }
        Set<Connection> watchers = watches.remove(place);
        if (watchers != null) {
            watchers.forEach(watcher -> watcher.observer.changed(place.group(), place.key()));
        }
    }

    private synchronized void dropWatches(Connection connection) {
        watchingAll.remove(connection);
        watches.values().forEach(watchers -> watchers.remove(connection));
        watches.values().removeIf(Set::isEmpty);
    }

    private final class Connection implements Store {
        private final Observer observer;

        Connection(Observer observer) {
            this.observer = observer;
        }

        @Override
        public void submit(GroupRef group, Request request, Consumer<Reply> onReply) {
            apply(this, group, request, onReply);
        }

        @Override
        public void reconnect() {
            dropWatches(this);
            observer.disconnected();
        }

        @Override
        public void close() {
            dropWatches(this);
        }
    }
}
