package dev.leasehold.service.view;

import dev.leasehold.admin.Admin;
import dev.leasehold.admin.GroupDescription;
import dev.leasehold.admin.internal.StoreCalls;
import dev.leasehold.core.model.LeaseholdException;
import dev.leasehold.core.store.Store;
import dev.leasehold.service.view.GroupCopy.News;
import java.time.Duration;
import java.util.Collection;
import java.util.Collections;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The groups as last seen, kept current by a thread of its own. Thread-safe. */
public final class View implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(View.class);
    private static final Duration TIMEOUT = Duration.ofSeconds(5);
    private static final long LONGEST_IDLE_MILLIS = 1_000;
    private static final long SHORTEST_REST_MILLIS = 10;

    private final Changes changes = new Changes(this::doubt);
    private final Replica replica = new Replica(new HistoryCache(this::requireCurrent));
    private final Admin reader = Admin.connect((observer, pause) -> replica);
    private final Map<String, WatchedGroup> groups = new ConcurrentSkipListMap<>();
    private final Thread thread = new Thread(this::run, "leasehold-view");
    private final Store store;
    private final Follower follower;
    private volatile long confirmedMillis;
    private volatile @Nullable String trouble;
    private volatile boolean closed;

    // Guarded by this.
    private long version;
    private long passesBegun;
    private long passesEnded;
    private boolean hurried;

    public View(Store.Connector connector) {
        store = connector.connect(changes, Duration.ofMillis(500));
        follower = new Follower(new StoreCalls(store, TIMEOUT), changes, replica);
        trouble = "ZooKeeper at " + connector + " has not answered yet";
        thread.setDaemon(true);
    }

    public void start() {
        thread.start();
    }

    /** By name. Empty until the store was first read. */
    public Collection<WatchedGroup> groups() {
        return Collections.unmodifiableCollection(groups.values());
    }

    /** Throws if there is no such group, or the store was never read. */
    public WatchedGroup group(String name) {
        WatchedGroup group = groups.get(name);
        if (group == null) {
            // Throws in the same words as the command line, unless the group is just appearing.
            reader().describe(name);
            throw new LeaseholdException(
                    LeaseholdException.Kind.NOT_FOUND, "group \"" + name + "\" is still being created");
        }
        return group;
    }

    /** The group's description, for those who act on it: throws also if the view is stale. */
    public GroupDescription current(String name) {
        requireCurrent();
        return group(name).snapshot().description();
    }

    /** Refuses while the store cannot be reached. */
    public void requireCurrent() {
        String why = trouble;
        if (why != null) {
            throw new LeaseholdException(LeaseholdException.Kind.UNAVAILABLE, why);
        }
    }

    /** Refuses a request that would hold all of a group's checkpoints, if they could exhaust the heap. */
    public void requireRoomForCheckpoints(String name) {
        GroupCopy copy = replica.copy(name);
        if (copy != null) {
            copy.longCheckpoints.requireRoomForAll();
        }
    }

    /** The administration API on the data in memory, for reading only. */
    public Admin reader() {
        requireLoaded();
        return reader;
    }

    /** Refuses until the store was first read, so that knowing nothing never passes for there being nothing. */
    public void requireLoaded() {
        if (confirmedMillis == 0) {
            requireCurrent();
        }
    }

    /** Why the view is not current; empty while it is. */
    public Optional<String> trouble() {
        return Optional.ofNullable(trouble);
    }

    /** How long ago the view was last known to be current; null while it is, and before it first was. */
    public @Nullable Double staleSeconds() {
        return trouble == null || confirmedMillis == 0 ? null : (SteadyClock.millis() - confirmedMillis) / 1000.0;
    }

    public boolean isClosed() {
        return closed;
    }

    /** Waits until the view's version is another than {@code seen}, or for the timeout, and returns it. */
    public synchronized long awaitChange(long seen, Duration timeout) throws InterruptedException {
        awaitThat(() -> version != seen, timeout);
        return version;
    }

    /** Waits briefly until the view has what was written before this call, so that a client sees its own change. */
    public synchronized void catchUp() {
        long needed = passesBegun + 1;
        hurried = true;
        changes.wake();
        try {
            awaitThat(() -> passesEnded >= needed, TIMEOUT);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    @Override
    public void close() {
        closed = true;
        thread.interrupt();
        announce();
        store.close();
    }

    private synchronized void awaitThat(BooleanSupplier condition, Duration timeout) throws InterruptedException {
        long deadline = SteadyClock.millis() + timeout.toMillis();
        for (long left; !closed && !condition.getAsBoolean() && (left = deadline - SteadyClock.millis()) > 0; ) {
            wait(left);
        }
    }

    private void run() {
        try {
            while (!closed) {
                long began = SteadyClock.millis();
                long due = pass();
                // A rest in proportion to the pass lets changes gather, and leaves the processor to requests.
                Thread.sleep(Math.max(SHORTEST_REST_MILLIS, Math.min((SteadyClock.millis() - began) / 2, 100)));
                changes.awaitUntil(due);
            }
        } catch (InterruptedException stopped) {
            // Closed.
        }
    }

    /** Returns when the next pass is due, should nothing change. */
    private long pass() throws InterruptedException {
        boolean hurry = beginPass();
        try {
            long began = SteadyClock.millis();
            long due = publish(follower.catchUp(), hurry);
            confirm(began);
            return due;
        } catch (RuntimeException | OutOfMemoryError e) {
            changes.disconnected(); // Some changes were taken and not applied.
            String why = e instanceof LeaseholdException known ? known.getMessage() : e.toString();
            if (!closed && !why.equals(trouble)) {
                LOG.warn("Answers are stale: {}; still trying", why);
            }
            trouble = why;
            Thread.sleep(250);
            return 0;
        } finally {
            endPass();
        }
    }

    private long publish(Map<String, News> news, boolean hurry) {
        long due = SteadyClock.millis() + LONGEST_IDLE_MILLIS;
        Set<String> names = replica.names();
        boolean changed = groups.keySet().retainAll(names);
        for (String name : names) {
            WatchedGroup group = groups.getOrDefault(name, new WatchedGroup(name, replica, reader));
            changed |= group.refresh(news.getOrDefault(name, News.NONE), hurry);
            groups.put(name, group);
            due = Math.min(due, group.dueMillis());
        }
        if (changed) {
            announce();
        }
        return due;
    }

    private synchronized void doubt() {
        if (trouble == null) {
            trouble = "reconnecting to ZooKeeper";
            announce();
        }
    }

    private synchronized void confirm(long asOfMillis) {
        if (changes.isWatchLost()) {
            return;
        }
        boolean recovered = trouble != null && confirmedMillis != 0;
        confirmedMillis = asOfMillis;
        trouble = null;
        if (recovered) {
            LOG.info("Answers are current again");
            announce();
        }
    }

    private synchronized void announce() {
        version++;
        notifyAll();
    }

    private synchronized boolean beginPass() {
        passesBegun++;
        boolean hurry = hurried;
        hurried = false;
        return hurry;
    }

    private synchronized void endPass() {
        passesEnded++;
        notifyAll();
    }
}
