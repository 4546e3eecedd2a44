package dev.leasehold.zookeeper;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.base.Splitter;
import com.google.common.net.HostAndPort;
import dev.leasehold.core.store.Store;
import java.time.Duration;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.zookeeper.common.PathUtils;

/** Where Leasehold keeps its data: a ZooKeeper ensemble, and a root node in it. Immutable. */
public final class ZooKeeperOptions implements Store.Connector {
    public static final String DEFAULT_ROOT = "/leasehold";

    private static final int DEFAULT_PORT = 2181;
    private static final Pattern HOST = Pattern.compile("[A-Za-z0-9_.:%-]+");

    private final List<String> servers;
    private final String chroot;
    private final String root;

    private ZooKeeperOptions(List<String> servers, String chroot, String root) {
        this.servers = servers;
        this.chroot = chroot;
        this.root = root;
    }

    /**
     * The ensemble at {@code host:port[,host:port...][/chroot]}. The root lies below the chroot, if there is one.
     *
     * @throws IllegalArgumentException if the address is malformed
     */
    public static ZooKeeperOptions at(String address) {
        int slash = address.indexOf('/');
        try {
            checkArgument(!address.contains("://"), "leave out the scheme");
            List<String> servers = Splitter.on(',')
                    .trimResults()
                    .splitToStream(slash < 0 ? address : address.substring(0, slash))
                    .map(ZooKeeperOptions::server)
                    .toList();
            return new ZooKeeperOptions(
                    servers, slash < 0 ? "" : path(address.substring(slash).strip()), DEFAULT_ROOT);
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(
                    "malformed ZooKeeper address \"" + address + "\": " + e.getMessage()
                            + "; write HOST:PORT[,HOST:PORT...]",
                    e);
        }
    }

    /** The same ensemble with another root node, such as {@code /teams/billing}. It is created when first needed. */
    public ZooKeeperOptions withRoot(String root) {
        try {
            return new ZooKeeperOptions(servers, chroot, path(root));
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException("malformed root \"" + root + "\": " + e.getMessage(), e);
        }
    }

    /** Opens a connection of its own. For Leasehold's use. */
    @Override
    public Store connect(Store.Observer observer, Duration longestPause) {
        return new ZooKeeperStore(this, observer, longestPause);
    }

    List<String> servers() {
        return servers;
    }

    /** The full path of the root, or empty for ZooKeeper's own root. */
    String rootPath() {
        return chroot + root;
    }

    @Override
    public String toString() {
        return String.join(",", servers) + chroot;
    }

    private static String server(String text) {
        HostAndPort server = HostAndPort.fromString(text).withDefaultPort(DEFAULT_PORT);
        checkArgument(HOST.matcher(server.getHost()).matches(), "\"%s\" is not a host name", server.getHost());
        checkArgument(server.getPort() > 0, "0 is not a port");
        return server.requireBracketsForIPv6().toString();
    }

    private static String path(String path) {
        PathUtils.validatePath(path);
        return path.equals("/") ? "" : path;
    }
}
