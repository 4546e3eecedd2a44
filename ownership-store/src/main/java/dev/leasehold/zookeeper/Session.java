package dev.leasehold.zookeeper;

import com.google.common.collect.Sets;
import dev.leasehold.core.model.LeaseholdException;
import dev.leasehold.core.store.Contents;
import dev.leasehold.core.store.GroupRef;
import dev.leasehold.core.store.Reply;
import dev.leasehold.core.store.Request;
import dev.leasehold.core.store.Store;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.curator.CuratorZookeeperClient;
import org.apache.curator.ensemble.fixed.FixedEnsembleProvider;
import org.apache.curator.retry.RetryNTimes;
import org.apache.zookeeper.WatchedEvent;
import org.apache.zookeeper.Watcher;
import org.apache.zookeeper.ZooDefs;
import org.apache.zookeeper.ZooKeeper;
import org.apache.zookeeper.client.ZKClientConfig;

/**
 * One ZooKeeper session on one server, used until anything goes wrong with it. Nothing rests on a session, so a new
 * one is the quickest way to another server: the client's own reconnect first sleeps for up to a second.
 */
final class Session {
    private static final int TIMEOUT_MILLIS = 30_000;

    private final Layout layout;
    private final Store.Observer observer;
    private final Reply.Lost lost;
    private final Consumer<Session> onBroken;
    private final Set<Consumer<Reply>> inFlight = Sets.newConcurrentHashSet();
    private final CuratorZookeeperClient client;
    private final Calls calls;
    private volatile boolean answered;
    private volatile boolean over;

    Session(
            ZooKeeperOptions options,
            String server,
            Store.Observer observer,
            Reply.Lost lost,
            Consumer<Session> onBroken)
            throws Exception {
        this.observer = observer;
        this.lost = lost;
        this.onBroken = onBroken;
        layout = new Layout(options.rootPath());
        ZKClientConfig config = new ZKClientConfig();
        config.setProperty(ZKClientConfig.ENABLE_CLIENT_SASL_KEY, "false");
        client = new CuratorZookeeperClient(
                (address, timeout, watcher, readOnly) -> new ZooKeeper(address, timeout, watcher, readOnly, config),
                new FixedEnsembleProvider(server, false),
                TIMEOUT_MILLIS,
                TIMEOUT_MILLIS,
                this::stateChanged,
                new RetryNTimes(0, 0),
                false);
        client.start();
        calls = new Calls(client.getZooKeeper(), layout, ZooDefs.Ids.OPEN_ACL_UNSAFE, this::nodeChanged, lost);
    }

    /** Whether the server ever answered. */
    boolean hasAnswered() {
        return answered;
    }

    void send(GroupRef group, Request request, Consumer<Reply> onReply) {
        // A wrapper of its own, since a caller may pass one consumer for many requests.
        Consumer<Reply> pending = reply -> onReply.accept(reply);
        inFlight.add(pending);
        calls.make(group, request, builder -> {
            Reply reply = build(builder);
            if (reply instanceof Reply.Lost) {
                onBroken.accept(this);
            } else {
                answered = true;
            }
            if (inFlight.remove(pending)) {
                pending.accept(reply);
            }
        });
    }

    /** Loses the requests in flight, and closes the handle in the background, which takes 100 ms at best. */
    void end(boolean politely) {
        over = true;
        for (Consumer<Reply> pending : List.copyOf(inFlight)) {
            if (inFlight.remove(pending)) {
                pending.accept(lost);
            }
        }
        Background.run(() -> {
            if (!politely) {
                // Makes the handle drop its socket without waiting for a silent server to confirm.
                Thread.currentThread().interrupt();
            }
            client.close();
        });
    }

    private static Reply build(Supplier<Reply> builder) {
        try {
            return builder.get();
        } catch (LeaseholdException e) {
            return new Reply.Failed(e);
        }
    }

    private void stateChanged(WatchedEvent event) {
        if (event.getState() == Watcher.Event.KeeperState.Disconnected
                || event.getState() == Watcher.Event.KeeperState.Expired) {
            onBroken.accept(this);
        }
    }

    private void nodeChanged(WatchedEvent event) {
        Contents.Place place = over || event.getPath() == null ? null : layout.place(event.getPath());
        if (place != null) {
            observer.changed(place.group(), place.key());
        }
    }
}
