package dev.leasehold.it.stored;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.common.base.Splitter;
import dev.leasehold.zookeeper.ZooKeeperOptions;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.ZKUtil;
import org.apache.zookeeper.ZooDefs;
import org.apache.zookeeper.ZooKeeper;
import org.apache.zookeeper.data.Stat;

/** ZooKeeper's nodes as text, a line each: the path, how many children it ever had, and its percent-encoded bytes. */
final class ZooKeeperDump {
    private ZooKeeperDump() {}

    static void save(String address, Path file) throws Exception {
        List<String> lines = new ArrayList<>();
        try (ZooKeeper zooKeeper = new ZooKeeper(address, 30_000, event -> {})) {
            List<String> paths = new ArrayList<>(ZKUtil.listSubTreeBFS(zooKeeper, ZooKeeperOptions.DEFAULT_ROOT));
            Collections.sort(paths);
            for (String path : paths) {
                Stat stat = new Stat();
                String data =
                        URLEncoder.encode(new String(zooKeeper.getData(path, false, stat), ISO_8859_1), ISO_8859_1);
                lines.add((path + " " + childrenEver(stat) + " " + data).strip());
            }
        }
        Files.write(file, lines);
    }

    static void load(Path file, String address) throws Exception {
        List<List<String>> nodes = Files.readAllLines(file).stream()
                .map(Splitter.on(' ')::splitToList)
                .toList();
        try (ZooKeeper zooKeeper = new ZooKeeper(address, 30_000, event -> {})) {
            for (List<String> node : nodes) {
                String data = node.size() == 2 ? "" : URLDecoder.decode(node.get(2), ISO_8859_1);
                create(zooKeeper, node.get(0), data.getBytes(ISO_8859_1));
            }
            // That count numbers the next member, and a number must not come twice.
            for (List<String> node : nodes) {
                int ever = Integer.parseInt(node.get(1));
                while (ever > 0 && childrenEver(zooKeeper.exists(node.get(0), false)) < ever) {
                    zooKeeper.delete(create(zooKeeper, node.get(0) + "/gone", new byte[0]), -1);
                }
            }
        }
    }

    private static String create(ZooKeeper zooKeeper, String path, byte[] data) throws Exception {
        return zooKeeper.create(path, data, ZooDefs.Ids.OPEN_ACL_UNSAFE, CreateMode.PERSISTENT);
    }

    /** The children's version counts creations and deletions. */
    private static int childrenEver(Stat stat) {
        return (stat.getCversion() + stat.getNumChildren()) / 2;
    }
}
