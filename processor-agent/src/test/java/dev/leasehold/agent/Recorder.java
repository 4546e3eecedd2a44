package dev.leasehold.agent;

import static org.awaitility.Awaitility.await;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** A listener that notes what it hears. Tests override a method to misbehave. */
class Recorder implements LeaseListener {
    final List<Lease> acquired = new CopyOnWriteArrayList<>();
    final List<Lease> released = new CopyOnWriteArrayList<>();
    final List<Lease> lost = new CopyOnWriteArrayList<>();

    @Override
    public void onAcquired(Lease lease) {
        acquired.add(lease);
    }

    @Override
    public void onReleasing(Lease lease) {
        released.add(lease);
    }

    @Override
    public void onLost(Lease lease) {
        lost.add(lease);
    }

    Lease first() {
        await().until(() -> !acquired.isEmpty());
        return acquired.get(0);
    }
}
