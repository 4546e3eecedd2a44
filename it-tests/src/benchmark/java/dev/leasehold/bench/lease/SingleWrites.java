package dev.leasehold.bench.lease;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicIntegerArray;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.KeeperException.Code;
import org.apache.zookeeper.ZooDefs;
import org.apache.zookeeper.ZooKeeper;

/** Checkpoints as one would store them by hand: an asynchronous, versioned write to a node for each partition. */
final class SingleWrites implements AutoCloseable {
    private final ZooKeeper client;
    private final String[] paths;
    private final AtomicIntegerArray versions;

    SingleWrites(String connectString, int partitions) throws IOException, KeeperException, InterruptedException {
        client = new ZooKeeper(connectString, 30_000, event -> {});
        paths = new String[partitions];
        versions = new AtomicIntegerArray(partitions);
        for (int partition = 0; partition < partitions; partition++) {
            paths[partition] = client.create(
                    "/single-" + partition, new byte[0], ZooDefs.Ids.OPEN_ACL_UNSAFE, CreateMode.PERSISTENT);
        }
    }

    CompletableFuture<Void> write(int partition, String position) {
        CompletableFuture<Void> stored = new CompletableFuture<>();
        client.setData(
                paths[partition],
                position.getBytes(UTF_8),
                versions.getAndIncrement(partition),
                (code, path, context, stat) -> {
                    if (code == Code.OK.intValue()) {
                        stored.complete(null);
                    } else {
                        stored.completeExceptionally(KeeperException.create(Code.get(code), path));
                    }
                },
                null);
        return stored;
    }

    @Override
    public void close() throws InterruptedException {
        client.close();
    }
}
