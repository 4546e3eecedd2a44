package dev.leasehold.agent;

import dev.leasehold.core.store.GroupRef;
import dev.leasehold.core.store.Reply;
import dev.leasehold.core.store.Request;
import dev.leasehold.core.store.Store;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** A connection whose requests can be held back, and delivered late. */
public class FrozenLink implements Store.Connector, Store {
    private record Held(GroupRef group, Request request, Consumer<Reply> onReply) {}

    private final Store.Connector real;
    private final List<Held> held = new ArrayList<>();
    private Store store;
    private boolean frozen;

    public FrozenLink(Store.Connector real) {
        this.real = real;
    }

    public synchronized void freeze() {
        frozen = true;
    }

    /** Delivers what was held, and returns the replies to the writes among it. */
    public synchronized List<Reply> thaw() {
        List<Reply> toWrites = new ArrayList<>();
        for (Held late : held) {
            CompletableFuture<Reply> reply = new CompletableFuture<>();
            store.submit(late.group(), late.request(), reply::complete);
            late.onReply().accept(reply.join());
            if (late.request() instanceof Request.Write) {
                toWrites.add(reply.join());
            }
        }
        held.clear();
        frozen = false;
        return toWrites;
    }

    @Override
    public synchronized Store connect(Store.Observer observer, Duration longestPause) {
        store = real.connect(observer, longestPause);
        return this;
    }

    @Override
    public synchronized void submit(GroupRef group, Request request, Consumer<Reply> onReply) {
        if (frozen) {
            held.add(new Held(group, request, onReply));
        } else {
            store.submit(group, request, onReply);
        }
    }

    @Override
    public synchronized void reconnect() {
        store.reconnect();
    }

    @Override
    public synchronized void close() {
        store.close();
    }
}
