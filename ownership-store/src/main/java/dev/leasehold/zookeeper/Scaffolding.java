package dev.leasehold.zookeeper;

import com.google.common.collect.Lists;
import dev.leasehold.core.store.GroupRef;
import dev.leasehold.core.store.Key;
import dev.leasehold.core.store.Reply;
import dev.leasehold.core.store.Request;
import java.util.List;
import java.util.function.Function;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.Op;
import org.apache.zookeeper.ZooKeeper;
import org.apache.zookeeper.data.ACL;

/** Builds and removes the trees that hold a group. It blocks, and can be run again after any failure. */
final class Scaffolding {
    private static final int DELETES_PER_TRANSACTION = 1_000;

    private final ZooKeeper zooKeeper;
    private final Layout layout;
    private final List<ACL> acl;

    Scaffolding(ZooKeeper zooKeeper, Layout layout, List<ACL> acl) {
        this.zooKeeper = zooKeeper;
        this.layout = layout;
        this.acl = acl;
    }

    Reply apply(GroupRef group, Request request, Function<KeeperException, Reply> onError) {
        try {
            if (request instanceof Request.Prepare prepare) {
                for (String path : layout.scaffold(group, prepare.records())) {
                    createIfMissing(path);
                }
            } else {
                purge(group);
            }
            return new Reply.Written(0);
        } catch (KeeperException e) {
            return onError.apply(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return new Reply.Lost("interrupted");
        }
    }

    /** Looks first, since a client may be allowed to use a root without being allowed to create it. */
    private void createIfMissing(String path) throws KeeperException, InterruptedException {
        try {
            if (!exists(path)) {
                zooKeeper.create(path, new byte[0], acl, CreateMode.PERSISTENT);
            }
        } catch (KeeperException.NodeExistsException createdMeanwhile) {
            // That serves as well.
        }
    }

    private boolean exists(String path) throws KeeperException, InterruptedException {
        try {
            return zooKeeper.exists(path, false) != null;
        } catch (KeeperException.NoAuthException closedToThisClient) {
            // Access is not inherited, so what lies below may still be open to it.
            return true;
        }
    }

    private void purge(GroupRef group) throws KeeperException, InterruptedException {
        String header = layout.path(group, Key.HEADER);
        for (String generation : zooKeeper.getChildren(header, false)) {
            if (Integer.parseInt(generation) <= group.generation()) {
                deleteTree(header + "/" + generation);
            }
        }
    }

    /** Takes children for leaves until that fails, which saves listing each of 100,000 records. */
    private void deleteTree(String path) throws KeeperException, InterruptedException {
        try {
            List<String> children = Lists.transform(zooKeeper.getChildren(path, false), child -> path + "/" + child);
            for (List<String> batch : Lists.partition(children, DELETES_PER_TRANSACTION)) {
                try {
                    zooKeeper.multi(
                            batch.stream().map(child -> Op.delete(child, -1)).toList());
                } catch (KeeperException.NotEmptyException | KeeperException.NoNodeException notAllLeaves) {
                    for (String child : batch) {
                        deleteTree(child);
                    }
                }
            }
            zooKeeper.delete(path, -1);
        } catch (KeeperException.NoNodeException deletedMeanwhile) {
            // Someone else is finishing the same deletion.
        }
    }
}
