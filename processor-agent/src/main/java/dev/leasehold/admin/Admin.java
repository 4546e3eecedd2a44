package dev.leasehold.admin;

import dev.leasehold.admin.internal.Catalog;
import dev.leasehold.admin.internal.Names;
import dev.leasehold.admin.internal.StoreCalls;
import dev.leasehold.core.model.LeaseholdException;
import dev.leasehold.core.model.Limits;
import dev.leasehold.core.store.Store;
import dev.leasehold.zookeeper.ZooKeeperOptions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/**
 * Reads and changes groups. It joins nothing, and needs only ZooKeeper. Thread-safe; every method blocks.
 *
 * <p>Methods throw {@link IllegalArgumentException} for an illegal argument, before anything is written, and {@link
 * LeaseholdException} for everything else, such as a ZooKeeper that has not answered for five seconds.
 */
public final class Admin implements AutoCloseable {
    private static final Duration TIMEOUT = Duration.ofSeconds(5);
    private static final Duration LONGEST_PAUSE = Duration.ofMillis(500);

    private final Store store;
    private final Catalog catalog;
    private final Names.Memory names = new Names.Memory();

    private Admin(Store store) {
        this.store = store;
        catalog = new Catalog(new StoreCalls(store, TIMEOUT));
    }

    /** For the ensemble at {@code host:port[,host:port...]}. It connects when first used. */
    public static Admin connect(String address) {
        return connect(ZooKeeperOptions.at(address));
    }

    /** For a store given by {@link ZooKeeperOptions}. */
    public static Admin connect(Store.Connector store) {
        return new Admin(store.connect(Store.Observer.NONE, LONGEST_PAUSE));
    }

    /** The names of all groups, sorted. */
    public List<String> groupNames() {
        return catalog.names();
    }

    /** A summary of each group, by name. One that this version cannot read shows as degraded; describe it to see why. */
    public List<GroupSummary> groups() {
        List<GroupSummary> summaries = new ArrayList<>();
        for (String name : groupNames()) {
            try {
                summaries.add(describe(name).summarize());
            } catch (LeaseholdException e) {
                if (e.kind() == LeaseholdException.Kind.UNREADABLE) {
                    summaries.add(new GroupSummary(name, GroupState.DEGRADED, 0, 0, 0));
                } else if (e.kind() != LeaseholdException.Kind.NOT_FOUND) {
                    throw e;
                }
            }
        }
        return summaries;
    }

    /** Creates a group of partitions numbered from 0. It is an error if the group exists. */
    public void createGroup(String group, int partitions) {
        createGroup(group, GroupSpec.numbered(partitions));
    }

    /** Creates a group. It is an error if the group exists. */
    public void createGroup(String group, GroupSpec spec) {
        catalog.create(group, spec.toSettings());
    }

    /** The operations on one group and its history. Nothing is read until the handle is used. */
    public GroupAdmin group(String group) {
        return new GroupAdmin(catalog, names, Limits.checkGroupName(group));
    }

    /**
     * Deletes a group with its checkpoints, unless it has agents. A later group of the same name gets larger tokens. If
     * its last agents died, this waits one lease duration to be sure of that.
     */
    public void deleteGroup(String group) {
        catalog.delete(group);
    }

    public GroupDescription describe(String group) {
        return Describer.describe(catalog.open(group));
    }

    /**
     * Waits until the group's description meets the condition.
     *
     * @return the last description, which does not meet it if the time ran out
     */
    public GroupDescription waitUntil(String group, Predicate<GroupDescription> condition, Duration timeout)
            throws InterruptedException {
        return Polling.until(() -> describe(group), condition, timeout);
    }

    @Override
    public void close() {
        store.close();
    }
}
