package dev.leasehold.lookup;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.leasehold.admin.internal.Catalog;
import dev.leasehold.admin.internal.StoreCalls;
import dev.leasehold.core.model.LeaseholdException;
import dev.leasehold.core.model.Limits;
import dev.leasehold.core.store.GroupRef;
import dev.leasehold.core.store.Key;
import dev.leasehold.core.store.Store;
import dev.leasehold.zookeeper.ZooKeeperOptions;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Says from memory which agent owns a key or partition. It joins nothing and writes nothing; one daemon thread follows
 * the group. Thread-safe, and no lookup blocks.
 *
 * <p>An answer can trail a move by a moment, so the agent that gets a request must still check its own lease. An owner
 * whose renewals were not seen for its lease duration is left out, as all are when ZooKeeper is away for that long.
 */
public final class OwnerLookup implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(OwnerLookup.class);
    private static final Duration TIMEOUT = Duration.ofSeconds(5);
    private static final Duration RETRY_PAUSE = Duration.ofMillis(250);
    private static final long FIRST_PAUSE_NANOS = 2_000_000;

    private final String group;
    private final Semaphore planChanges = new Semaphore(0);
    private final Store store;
    private final Catalog catalog;
    private final Thread thread;
    private volatile View view;
    private volatile boolean closed;

    private OwnerLookup(Store.Connector connector, String group) {
        this.group = group;
        store = connector.connect(new Wakener(planChanges), RETRY_PAUSE);
        catalog = new Catalog(new StoreCalls(store, TIMEOUT));
        try {
            Follower follower = new Follower(catalog.openIfComplete(group));
            view = follower.look(true);
            thread = new Thread(() -> follow(follower), "leasehold-lookup-" + group);
        } catch (RuntimeException e) {
            store.close();
            throw e;
        }
        thread.setDaemon(true);
    }

    /** As {@link #connect(Store.Connector, String)}, for the ensemble at {@code host:port[,host:port...]}. */
    public static OwnerLookup connect(String address, String group) {
        return connect(ZooKeeperOptions.at(address), group);
    }

    /**
     * Reads the group once, and follows it from then on.
     *
     * @throws LeaseholdException if the group does not exist, or ZooKeeper does not answer within five seconds
     */
    public static OwnerLookup connect(Store.Connector store, String group) {
        OwnerLookup lookup = new OwnerLookup(store, Limits.checkGroupName(group));
        lookup.thread.start();
        return lookup;
    }

    /** Empty if the partition has no live owner, or does not exist. */
    public Optional<LiveAgent> ownerOf(int partition) {
        return view.ownerOf(partition);
    }

    /** The owner of the partition that a {@code Router} sends the key to; in a named group, the key is the name. */
    public Optional<LiveAgent> ownerOfKey(String key) {
        View now = view;
        return now.ownerOf(now.partitionOf(key));
    }

    /** The agents that take work, so none that is drained or closing: renewing before quiet, then by tier, then by id. */
    public List<LiveAgent> agents() {
        return view.agents();
    }

    /** An agent for work that has no key; empty means "handle it locally". */
    public Optional<LiveAgent> select(AgentSelector selector) {
        return selector.select(agents());
    }

    @Override
    public void close() {
        closed = true;
        thread.interrupt();
        store.close();
        Uninterruptibles.joinUninterruptibly(thread);
    }

    private void follow(Follower first) {
        Follower follower = first;
        boolean failing = false;
        long pause = FIRST_PAUSE_NANOS;
        while (!closed) {
            try {
                boolean planChanged = planChanges.tryAcquire(pause, TimeUnit.NANOSECONDS);
                planChanged |= planChanges.drainPermits() > 0;
                if (failing) {
                    follower = new Follower(catalog.openIfComplete(group));
                }
                long started = System.nanoTime();
                view = follower.look(planChanged);
                // Quickly after a change, but never so that reading a large group holds its rebalance up.
                long soon = Math.max(planChanged ? FIRST_PAUSE_NANOS : 2 * pause, System.nanoTime() - started);
                pause = Math.min(follower.isMoving() ? soon : Long.MAX_VALUE, follower.pauseNanos());
                failing = false;
            } catch (InterruptedException closing) {
                return;
            } catch (RuntimeException e) {
                if (!failing && !closed) {
                    LOG.warn("Cannot follow group {}, and will keep trying: {}", group, e.getMessage());
                }
                failing = true;
                pause = RETRY_PAUSE.toNanos();
            }
        }
    }

    private record Wakener(Semaphore planChanges) implements Store.Observer {
        @Override
        public void changed(GroupRef group, Key<?> key) {
            planChanges.release();
        }

        @Override
        public void disconnected() {
            planChanges.release();
        }
    }
}
