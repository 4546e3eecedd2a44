package dev.leasehold.admin.internal;

import com.google.common.collect.Comparators;
import com.google.common.collect.Lists;
import dev.leasehold.core.model.LeaseholdException;
import dev.leasehold.core.store.GroupRef;
import dev.leasehold.core.store.Key;
import dev.leasehold.core.store.Reply;
import dev.leasehold.core.store.Request;
import dev.leasehold.core.store.Store;
import dev.leasehold.core.store.Stored;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Blocking calls on a {@link Store}. Thread-safe. */
public final class StoreCalls {
    private static final int WINDOW = 8;

    private final Store store;
    private final Duration timeout;
    private final Duration firstPatience;
    private volatile Duration patience;

    /** A call fails once the store has not answered it for {@code timeout}. */
    public StoreCalls(Store store, Duration timeout) {
        this.store = store;
        this.timeout = timeout;
        // Leaves time to try a second server, and a third, when the first is silent.
        firstPatience = timeout.dividedBy(5).multipliedBy(2);
        patience = firstPatience;
    }

    /**
     * Sends the request again while its reply is lost, so a rejection may mean that an earlier attempt was applied.
     * Never returns {@link Reply.Lost} or {@link Reply.Failed}.
     */
    public Reply call(GroupRef group, Request request) {
        return finish(group, request, send(group, request));
    }

    /** As {@link #call}, with a few requests in flight at a time; the replies come in order. */
    public void callAll(GroupRef group, Iterable<? extends Request> requests, Consumer<Reply> onReply) {
        Queue<Supplier<Reply>> window = new ArrayDeque<>();
        for (Request request : requests) {
            CompletableFuture<Reply> sent = send(group, request);
            window.add(() -> finish(group, request, sent));
            if (window.size() == WINDOW) {
                onReply.accept(window.remove().get());
            }
        }
        window.forEach(pending -> onReply.accept(pending.get()));
    }

    public <V> @Nullable Stored<V> read(GroupRef group, Key<V> key) {
        return ((Reply.Values) call(group, new Request.Read(List.of(key)))).get(key);
    }

    /** Those of the members or records that exist, in the order of the keys. */
    public <V, K extends Key<V>> Map<K, Stored<V>> readAll(GroupRef group, List<K> keys) {
        Map<K, Stored<V>> found = new LinkedHashMap<>();
        List<List<K>> batches = Lists.partition(keys, Request.Read.MOST_KEYS);
        Iterator<List<K>> asked = batches.iterator();
        callAll(group, Lists.transform(batches, Request.Read::new), reply -> {
            for (K key : asked.next()) {
                Stored<V> stored = ((Reply.Values) reply).get(key);
                if (stored != null) {
                    found.put(key, stored);
                }
            }
        });
        return found;
    }

    private CompletableFuture<Reply> send(GroupRef group, Request request) {
        CompletableFuture<Reply> reply = new CompletableFuture<>();
        store.submit(group, request, reply::complete);
        return reply;
    }

    private Reply finish(GroupRef group, Request request, CompletableFuture<Reply> first) {
        long deadline = System.nanoTime() + timeout.toNanos();

        for (CompletableFuture<Reply> attempt = first; ; attempt = send(group, request)) {
            // Removing a large group is many transactions behind one request.
            Reply reply = replyTo(attempt, request instanceof Request.Purge ? Duration.ofMinutes(5) : patience);
            if (reply instanceof Reply.Failed failed) {
                throw new LeaseholdException(
                        failed.error().kind(), failed.error().getMessage(), failed.error());
            }
            if (!(reply instanceof Reply.Lost lost)) {
                patience = firstPatience;
                return reply;
            }
            if (System.nanoTime() - deadline >= 0) {
                throw new LeaseholdException(LeaseholdException.Kind.UNAVAILABLE, lost.cause());
            }
        }
    }

    private Reply replyTo(CompletableFuture<Reply> attempt, Duration wait) {
        try {
            return attempt.get(wait.toNanos(), TimeUnit.NANOSECONDS);
        } catch (TimeoutException silent) {
            // Starting afresh at a fixed pace would never get through to a store, or from a JVM, that is merely slow.
            patience = Comparators.min(patience.multipliedBy(2), firstPatience.multipliedBy(4));
            store.reconnect();
            return attempt.join();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new LeaseholdException(
                    LeaseholdException.Kind.UNAVAILABLE, "interrupted while waiting for ZooKeeper", e);
        } catch (ExecutionException e) {
            throw new IllegalStateException(e);
        }
    }
}
