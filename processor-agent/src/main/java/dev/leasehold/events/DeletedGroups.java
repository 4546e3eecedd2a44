package dev.leasehold.events;

import dev.leasehold.admin.internal.Catalog;
import dev.leasehold.core.model.LeaseholdException;
import dev.leasehold.core.store.Store;
import dev.leasehold.source.Retention;
import dev.leasehold.source.Source;
import java.time.Instant;
import java.util.Set;
import java.util.TreeSet;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Stops a stream from keeping events for groups that were deleted. Whoever deletes a group needs no access to the
 * source, so that falls to the processors of the stream's other groups.
 */
final class DeletedGroups {
    private static final Logger LOG = LoggerFactory.getLogger(DeletedGroups.class);

    private final Store.Connector store;
    private final Source source;
    private final String ownGroup;

    DeletedGroups(Store.Connector store, Source source, String ownGroup) {
        this.store = store;
        this.source = source;
        this.ownGroup = ownGroup;
    }

    /** Each keeps its events for one more retention period, in which it can be restored from an export. */
    void forgetIn(Retention retention) {
        Set<String> others = new TreeSet<>(retention.groups().keySet());
        others.remove(ownGroup);
        if (others.isEmpty()) {
            return;
        }
        Instant deletedBy = Instant.now().minus(retention.period());
        try (SideConnection connection = new SideConnection(store)) {
            for (String group : others) {
                if (unbind(connection.catalog(), group, deletedBy) && retention.forget(group)) {
                    LOG.info("Stream {} no longer keeps events for the deleted group {}", source.stream(), group);
                }
            }
        }
    }

    private boolean unbind(Catalog catalog, String group, Instant deletedBy) {
        try {
            return catalog.unbindDeleted(group, StreamBinding.nameOf(source), deletedBy);
        } catch (LeaseholdException | IllegalArgumentException e) {
            if (e instanceof LeaseholdException failure && failure.kind() == LeaseholdException.Kind.UNAVAILABLE) {
                throw e;
            }
            LOG.debug("{} is not a group that this processor can judge, so its events are kept", group, e);
            return false;
        }
    }
}
