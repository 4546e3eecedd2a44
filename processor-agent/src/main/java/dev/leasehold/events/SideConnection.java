package dev.leasehold.events;

import static com.google.common.base.Preconditions.checkState;

import dev.leasehold.admin.internal.Catalog;
import dev.leasehold.admin.internal.StoreCalls;
import dev.leasehold.core.store.Store;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** A connection to the store that is open only while needed. An agent's own one is kept free for its leases. */
final class SideConnection implements AutoCloseable {
    private final Store.Connector connector;
    private @Nullable Store open;
    private boolean closed;

    SideConnection(Store.Connector connector) {
        this.connector = connector;
    }

    synchronized Catalog catalog() {
        checkState(!closed, "the connection has been closed");
        if (open == null) {
            open = connector.connect(Store.Observer.NONE, Duration.ofMillis(500));
        }
        return new Catalog(new StoreCalls(open, Duration.ofSeconds(5)));
    }

    /** Calls that are under way fail. The next {@link #catalog} connects again. */
    synchronized void hangUp() {
        if (open != null) {
            open.close();
            open = null;
        }
    }

    @Override
    public synchronized void close() {
        closed = true;
        hangUp();
    }
}
