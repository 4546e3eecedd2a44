package dev.leasehold.zookeeper;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.base.Splitter;
import com.google.common.net.HostAndPort;
import dev.leasehold.core.store.Store;
import java.net.InetAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.zookeeper.ZooDefs;
import org.apache.zookeeper.common.PathUtils;

/**
 * Where Leasehold keeps its data, and how it gets in: a ZooKeeper ensemble, a root node in it, and any credentials.
 * Immutable. A method throws {@link IllegalArgumentException} for a value that cannot work.
 *
 * <p>With credentials (a digest password, a SASL login or a client certificate), the nodes that a client creates are
 * closed to everyone but itself and the {@linkplain #withReaders readers} and {@linkplain #withWriters writers} that it
 * names. So every client that writes to a group must name the same ones.
 */
public final class ZooKeeperOptions implements Store.Connector {
    public static final String DEFAULT_ROOT = "/leasehold";

    private static final int DEFAULT_PORT = 2181;
    private static final Pattern HOST = Pattern.compile("[A-Za-z0-9_.:%-]+");
    private static final Pattern CREDENTIALS = Pattern.compile("^[^/]*@|://.*@|@.*:");

    private final List<String> servers;
    private final String chroot;
    private final String root;
    private final Security security;

    private ZooKeeperOptions(List<String> servers, String chroot, String root, Security security) {
        this.servers = servers;
        this.chroot = chroot;
        this.root = root;
        this.security = security;
    }

    /**
     * The ensemble at {@code host:port[,host:port...][/chroot]}. The root lies below the chroot, if there is one.
     *
     * @throws IllegalArgumentException if the address is malformed
     */
    public static ZooKeeperOptions at(String address) {
        int slash = address.indexOf('/');
        // Refused without being quoted, as it would be below.
        checkArgument(
                !CREDENTIALS.matcher(address).find(),
                "a ZooKeeper address holds no user or password; write HOST:PORT[,HOST:PORT...] and give them separately");
        try {
            checkArgument(!address.contains("://"), "leave out the scheme");
            List<String> servers = Splitter.on(',')
                    .trimResults()
                    .splitToStream(slash < 0 ? address : address.substring(0, slash))
                    .map(ZooKeeperOptions::server)
                    .toList();
            return new ZooKeeperOptions(
                    servers, slash < 0 ? "" : path(address.substring(slash).strip()), DEFAULT_ROOT, Security.NONE);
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
            return new ZooKeeperOptions(servers, chroot, path(root), security);
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException("malformed root \"" + root + "\": " + e.getMessage(), e);
        }
    }

    /** Authenticates with ZooKeeper's digest scheme. Without TLS the password crosses the network in clear. */
    public ZooKeeperOptions withDigest(String user, String password) {
        return with(security.withDigest(user, password));
    }

    /** Authenticates with SASL, as the given section of the JVM's JAAS configuration says; usually {@code Client}. */
    public ZooKeeperOptions withSasl(String jaasSection) {
        return with(security.withSasl(jaasSection));
    }

    /** Connects with TLS and checks the servers' names. Without a trust store, it trusts what the JVM trusts. */
    public ZooKeeperOptions withTls() {
        return with(security.withTls());
    }

    /**
     * Connects with TLS, trusting the certificates in a {@code .p12}, {@code .jks} or {@code .pem} file.
     *
     * @param password empty if the file has none
     */
    public ZooKeeperOptions withTrustStore(Path file, String password) {
        return with(security.withTrustStore(file, password));
    }

    /**
     * Connects with TLS, showing the client certificate in a {@code .p12}, {@code .jks} or {@code .pem} file. The file
     * is read again for each connection, so it can be replaced while the client runs.
     *
     * @param password that of the file and of its key; empty if there is none
     */
    public ZooKeeperOptions withKeyStore(Path file, String password) {
        return with(security.withKeyStore(file, password));
    }

    /**
     * Lets these identities read the nodes that this client creates, which is enough to describe groups. An identity is
     * {@code sasl:NAME}, {@code x509:SUBJECT}, {@code ip:ADDRESS}, {@code world:anyone} or a {@link #digestIdentity}.
     * Set the credentials first.
     */
    public ZooKeeperOptions withReaders(String... identities) {
        return with(security.granting(ZooDefs.Perms.READ, List.of(identities)));
    }

    /** As {@link #withReaders}, with every right: for agents and operators that have identities of their own. */
    public ZooKeeperOptions withWriters(String... identities) {
        return with(security.granting(ZooDefs.Perms.ALL, List.of(identities)));
    }

    /** The identity of a digest user, {@code digest:USER:HASH}, by which others can name it without its password. */
    public static String digestIdentity(String user, String password) {
        return Security.digestIdentity(user, password);
    }

    /** Opens a connection of its own. For Leasehold's use. */
    @Override
    public Store connect(Store.Observer observer, Duration longestPause) {
        return new ZooKeeperStore(this, observer, longestPause, InetAddress::getAllByName);
    }

    List<String> servers() {
        return servers;
    }

    Security security() {
        return security;
    }

    /** The full path of the root, or empty for ZooKeeper's own root. */
    String rootPath() {
        return chroot + root;
    }

    @Override
    public String toString() {
        return String.join(",", servers) + chroot;
    }

    private ZooKeeperOptions with(Security changed) {
        return new ZooKeeperOptions(servers, chroot, root, changed);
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
