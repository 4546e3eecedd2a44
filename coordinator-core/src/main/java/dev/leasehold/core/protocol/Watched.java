package dev.leasehold.core.protocol;

import dev.leasehold.core.store.Key;
import dev.leasehold.core.store.Reply;
import dev.leasehold.core.store.Request;
import dev.leasehold.core.store.Stored;
import org.jspecify.annotations.Nullable;

/** Keeps up with one key: reads it again, with a new watch, each time it is said to have changed. */
final class Watched<V> {
    /** Hears of each reading; null means that the key is missing, and no longer watched. */
    interface Reader<V> {
        void read(@Nullable Stored<V> stored);
    }

    private final Exchange exchange;
    private final Key<V> key;
    private final Reader<V> reader;
    private boolean stale = true;
    private boolean reading;

    Watched(Exchange exchange, Key<V> key, Reader<V> reader) {
        this.exchange = exchange;
        this.key = key;
        this.reader = reader;
    }

    void invalidate() {
        stale = true;
    }

    boolean isCurrent() {
        return !stale && !reading;
    }

    /** Returns whether it started a read. */
    boolean refresh() {
        if (!stale || reading) {
            return false;
        }
        stale = false;
        reading = true;
        exchange.send(new Request.Watch(key), reply -> {
            reading = false;
            if (reply instanceof Reply.Values values) {
                reader.read(values.get(key));
            } else {
                stale = true;
            }
        });
        return true;
    }
}
