package dev.leasehold.core.store;

import java.time.Duration;
import java.util.function.Consumer;

/**
 * One client's connection to the store.
 *
 * <p>No method blocks. Each request gets exactly one reply, possibly on the caller's thread, and is never repeated
 * behind the caller's back. Between disconnections, requests are applied in order. Reads may lag behind other clients'
 * writes: only an acknowledged write proves anything.
 */
public interface Store extends AutoCloseable {

    /** Opens connections. */
    @FunctionalInterface
    interface Connector {
        /** Returns at once; after a failure, attempts to connect are at most {@code longestPause} apart. */
        Store connect(Observer observer, Duration longestPause);
    }

    /** Hears of what was not asked for. Its methods must not block. */
    interface Observer {
        Observer NONE = new Observer() {};

        /** A watched key or folder changed; the watch is used up, unless it is a {@link Request.WatchAll}. */
        default void changed(GroupRef group, Key<?> key) {}

        /** The connection was lost, and all watches with it. */
        default void disconnected() {}
    }

    void submit(GroupRef group, Request request, Consumer<Reply> onReply);

    /** Gives up on the present server, and loses the requests in flight. */
    void reconnect();

    @Override
    void close();
}
