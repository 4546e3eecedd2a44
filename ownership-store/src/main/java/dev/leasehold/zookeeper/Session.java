package dev.leasehold.zookeeper;

import com.google.common.collect.Sets;
import dev.leasehold.core.model.LeaseholdException;
import dev.leasehold.core.store.Contents;
import dev.leasehold.core.store.GroupRef;
import dev.leasehold.core.store.Reply;
import dev.leasehold.core.store.Request;
import dev.leasehold.core.store.Store;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.curator.CuratorZookeeperClient;
import org.apache.curator.ensemble.fixed.FixedEnsembleProvider;
import org.apache.curator.retry.RetryNTimes;
import org.apache.zookeeper.WatchedEvent;
import org.apache.zookeeper.Watcher;
import org.apache.zookeeper.ZooKeeper;
import org.apache.zookeeper.client.ConnectStringParser;
import org.apache.zookeeper.client.HostProvider;
import org.apache.zookeeper.client.StaticHostProvider;
import org.jspecify.annotations.Nullable;

/**
 * One ZooKeeper session on one server, used until anything goes wrong with it. Nothing rests on a session, so a new
 * one is the quickest way to another server: the client's own reconnect first sleeps for up to a second.
 */
final class Session {
    private static final int TIMEOUT_MILLIS = 30_000;
    private static final int POLITE_DELAY_MILLIS = 30;

    /** Hears, perhaps more than once, that a session is of no more use. */
    interface Listener {
        void broken(Session session, @Nullable Obstacle obstacle);
    }

    private final Layout layout;
    private final Security security;
    private final Store.Observer observer;
    private final Listener listener;
    private final Set<Consumer<Reply>> inFlight = Sets.newConcurrentHashSet();
    private final CuratorZookeeperClient client;
    private final Calls calls;
    private volatile boolean answered;
    private volatile boolean over;

    Session(
            ZooKeeperOptions options,
            String server,
            StaticHostProvider.Resolver resolver,
            Store.Observer observer,
            Reply.Lost lost,
            Listener listener)
            throws Exception {
        this.observer = observer;
        this.listener = listener;
        security = options.security();
        layout = new Layout(options.rootPath());
        client = new CuratorZookeeperClient(
                (address, timeout, watcher, readOnly) -> newHandle(address, resolver, timeout, watcher),
                new FixedEnsembleProvider(server, false),
                TIMEOUT_MILLIS,
                TIMEOUT_MILLIS,
                this::stateChanged,
                new RetryNTimes(0, 0),
                false);
        client.start();
        calls = new Calls(client.getZooKeeper(), layout, security.acl(), this::nodeChanged, lost);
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
                listener.broken(this, null);
            } else {
                answered = true;
            }
            if (inFlight.remove(pending)) {
                pending.accept(reply);
            }
        });
    }

    /** Gives the requests in flight the outcome, and closes the handle in the background, which takes 100 ms at best. */
    void end(Reply outcome, boolean politely) {
        over = true;
        for (Consumer<Reply> pending : List.copyOf(inFlight)) {
            if (inFlight.remove(pending)) {
                pending.accept(outcome);
            }
        }
        // An orderly end is a transaction of its own, which can wait until the others have claimed what was released.
        // A client that watches nothing is no agent, and its process may be about to end.
        Background.runAfter(politely && !observer.equals(Store.Observer.NONE) ? POLITE_DELAY_MILLIS : 0, () -> {
            if (!politely) {
                // Makes the handle drop its socket without waiting for a silent server to confirm.
                Thread.currentThread().interrupt();
            }
            client.close();
        });
    }

    private ZooKeeper newHandle(String address, StaticHostProvider.Resolver resolver, int timeout, Watcher watcher)
            throws IOException {
        HostProvider host = new StaticHostProvider(new ConnectStringParser(address).getServerAddresses(), resolver);
        ZooKeeper handle = new ZooKeeper(address, timeout, watcher, false, host, security.clientConfig());
        security.authenticate(handle);
        return handle;
    }

    private Reply build(Supplier<Reply> builder) {
        try {
            Reply reply = builder.get();
            if (reply instanceof Reply.Failed failed && failed.error().kind() == LeaseholdException.Kind.DENIED) {
                String message = failed.error().getMessage() + " (connected as " + security + ")";
                return new Reply.Failed(new LeaseholdException(LeaseholdException.Kind.DENIED, message));
            }
            return reply;
        } catch (LeaseholdException e) {
            return new Reply.Failed(e);
        }
    }

    private void stateChanged(WatchedEvent event) {
        if (event.getState() == Watcher.Event.KeeperState.Disconnected
                || event.getState() == Watcher.Event.KeeperState.Expired) {
            listener.broken(this, null);
        } else if (event.getState() == Watcher.Event.KeeperState.AuthFailed) {
            listener.broken(
                    this, new Obstacle("authentication as " + security + " failed; check the credentials", true));
        }
    }

    private void nodeChanged(WatchedEvent event) {
        Contents.Place place = over || event.getPath() == null ? null : layout.place(event.getPath());
        if (place != null) {
            observer.changed(place.group(), place.key());
        }
    }
}
