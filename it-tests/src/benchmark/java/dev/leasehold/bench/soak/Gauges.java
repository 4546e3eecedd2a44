package dev.leasehold.bench.soak;

import static com.google.common.base.Preconditions.checkState;

import com.google.common.net.HostAndPort;
import dev.leasehold.bench.suite.Heap;
import dev.leasehold.it.support.ZooKeeperServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.zookeeper.client.FourLetterWordMain;

/** Reads what must not grow, from outside each process: with {@code jcmd}, Linux's /proc and ZooKeeper's mntr. */
record Gauges(ProcessHandle service, ZooKeeperServer zooKeeper) {
    /** Each heap's classes are left in a file whose name starts with the prefix, to show what grew. */
    Map<String, Double> read(String prefix) throws Exception {
        Map<String, Double> values = new LinkedHashMap<>();
        for (var process : List.of(Map.entry("Agents", ProcessHandle.current()), Map.entry("Service", service))) {
            String name = process.getKey();
            Path proc = Path.of("/proc", String.valueOf(process.getValue().pid()));
            // First, since a JVM gains a thread and a socket when jcmd first attaches.
            values.put(name + ": heap, MB", heap(process.getValue(), prefix + name));
            values.put(name + ": threads", number(Files.readString(proc.resolve("status")), "Threads:"));
            values.put(name + ": sockets", sockets(proc));
        }
        HostAndPort address = HostAndPort.fromString(zooKeeper.address());
        String figures =
                FourLetterWordMain.send4LetterWord(address.getHost(), address.getPort(), "mntr", false, 60_000);
        values.put("ZooKeeper: connections", number(figures, "zk_num_alive_connections"));
        values.put("ZooKeeper: watches", number(figures, "zk_watch_count"));
        values.put("ZooKeeper: nodes", number(figures, "zk_znode_count"));
        values.put("ZooKeeper: heap, MB", heap(zooKeeper.process().toHandle(), prefix + "ZooKeeper"));
        return values;
    }

    private static double heap(ProcessHandle jvm, String file) throws IOException {
        String classes = Heap.classes(jvm);
        Files.writeString(Path.of(file + ".txt"), classes);
        return Heap.megabytes(classes);
    }

    private static double sockets(Path proc) throws IOException {
        try (Stream<Path> files = Files.list(proc.resolve("fd"))) {
            int sockets = 0;
            for (Path file : files.toList()) {
                try {
                    sockets += Files.readSymbolicLink(file).toString().startsWith("socket:") ? 1 : 0;
                } catch (NoSuchFileException closedMeanwhile) {
                    // It no longer counts.
                }
            }
            return sockets;
        }
    }

    private static double number(String text, String label) {
        Matcher found = Pattern.compile("(?m)^" + label + "\\s+(\\d+)").matcher(text);
        checkState(found.find(), "no %s in: %s", label, text);
        return Double.parseDouble(found.group(1));
    }
}
