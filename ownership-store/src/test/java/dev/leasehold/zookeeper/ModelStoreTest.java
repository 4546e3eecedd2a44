package dev.leasehold.zookeeper;

import dev.leasehold.core.store.Contents;
import dev.leasehold.core.store.InMemoryStore;
import dev.leasehold.core.store.Store;

/** The in-memory store is a thin shell on {@link Contents}, which is also the simulator's model. */
class ModelStoreTest extends StoreContract {
    @Override
    Store.Connector connector() {
        return new InMemoryStore(System::currentTimeMillis);
    }
}
