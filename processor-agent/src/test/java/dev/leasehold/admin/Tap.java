package dev.leasehold.admin;

import dev.leasehold.core.store.GroupRef;
import dev.leasehold.core.store.Reply;
import dev.leasehold.core.store.Request;
import dev.leasehold.core.store.Store;
import java.time.Duration;
import java.util.function.BiFunction;
import java.util.function.Consumer;

/** Connects to a store, and lets a test see and replace each reply. */
public record Tap(Store.Connector real, BiFunction<Request, Reply, Reply> edit) implements Store.Connector {
    @Override
    public Store connect(Store.Observer observer, Duration longestPause) {
        Store store = real.connect(observer, longestPause);
        return new Store() {
            @Override
            public void submit(GroupRef group, Request request, Consumer<Reply> onReply) {
                store.submit(group, request, reply -> onReply.accept(edit.apply(request, reply)));
            }

            @Override
            public void reconnect() {
                store.reconnect();
            }

            @Override
            public void close() {
                store.close();
            }
        };
    }
}
