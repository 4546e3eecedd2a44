package dev.leasehold.service.view;

import dev.leasehold.core.store.GroupRef;
import dev.leasehold.core.store.Key;
import dev.leasehold.core.store.Store;
import java.util.HashMap;
import java.util.Map;

/** The keys that have changed and were not read yet. A key that changes again takes no more room. */
final class Changes implements Store.Observer {
    private final Runnable onWatchLost;
    private Map<String, Map<Key<?>, Long>> pending = new HashMap<>();
    private boolean watchLost = true;
    private boolean woken;

    Changes(Runnable onWatchLost) {
        this.onWatchLost = onWatchLost;
    }

    @Override
    public synchronized void changed(GroupRef group, Key<?> key) {
        if (key instanceof Key.Header
                || key instanceof Key.CurrentPlan
                || key instanceof Key.OfMember
                || key instanceof Key.Partition) {
            pending.computeIfAbsent(group.name(), name -> new HashMap<>()).put(key, SteadyClock.millis());
            wake();
        }
    }

    @Override
    public void disconnected() {
        synchronized (this) {
            watchLost = true;
            wake();
        }
        onWatchLost.run();
    }

    synchronized void wake() {
        woken = true;
        notifyAll();
    }

    synchronized void awaitUntil(long deadlineMillis) throws InterruptedException {
        for (long left; !woken && (left = deadlineMillis - SteadyClock.millis()) > 0; ) {
            wait(left);
        }
        woken = false;
    }

    /** By group, each key with the time of its latest change. */
    synchronized Map<String, Map<Key<?>, Long>> take() {
        Map<String, Map<Key<?>, Long>> taken = pending;
        pending = new HashMap<>();
        return taken;
    }

    synchronized boolean isWatchLost() {
        return watchLost;
    }

    synchronized boolean takeWatchLost() {
        boolean lost = watchLost;
        watchLost = false;
        return lost;
    }
}
