package dev.leasehold.zookeeper;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.google.common.net.HostAndPort;
import dev.leasehold.core.model.LeaseholdException;
import dev.leasehold.core.model.PartitionRecord;
import dev.leasehold.core.store.GroupRef;
import dev.leasehold.core.store.Key;
import dev.leasehold.core.store.Op;
import dev.leasehold.core.store.Reply;
import dev.leasehold.core.store.Request;
import dev.leasehold.core.store.Store;
import dev.leasehold.core.store.Stored;
import java.net.InetAddress;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509TrustManager;
import org.apache.zookeeper.client.StaticHostProvider;
import org.apache.zookeeper.server.DataTree;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ZooKeeperStoreTest extends StoreContract {
    private static final AtomicInteger ROOTS = new AtomicInteger();
    private static EmbeddedZooKeeper zooKeeper;

    private final String root = "/teams/" + ROOTS.incrementAndGet();

    @BeforeAll
    static void start() {
        zooKeeper = EmbeddedZooKeeper.start();
    }

    @AfterAll
    static void stop() {
        zooKeeper.close();
    }

    @Override
    Store.Connector connector() {
        return ZooKeeperOptions.at(zooKeeper.address() + "/apps").withRoot(root);
    }

    @Test
    void dataInANewerFormatIsRefusedClearly() throws Exception {
        overwrite("", new byte[] {2, 1, 1}, 1);

        Reply.Failed failed = (Reply.Failed) call(GROUP, new Request.Read(List.of(Key.HEADER)));

        assertThat(failed.error().kind()).isEqualTo(LeaseholdException.Kind.UNREADABLE);
        assertThat(failed.error())
                .hasMessage(
                        "ZooKeeper node /apps" + root
                                + "/groups/orders is in stored format 2, and this version of Leasehold reads format 1; upgrade Leasehold");
    }

    @Test
    void damagedDataIsNamed() throws Exception {
        for (byte[] damaged : new byte[][] {null, {}, {1, 100}, "hello".getBytes(StandardCharsets.UTF_8)}) {
            overwrite("/1/partitions/0/0", damaged, 1);

            assertThat(((Reply.Failed) call(GROUP, new Request.Watch(FIRST))).error())
                    .hasMessageContaining("/partitions/0/0 is damaged");
        }
    }

    @Test
    void aRecordNeverRestsAtTheVersionThatMatchesAnything() throws Exception {
        overwrite("/1/partitions/0/0", Encoder.encode(FRESH), -2);
        Stored<PartitionRecord> before = read(FIRST);

        Reply.Written written = (Reply.Written) write(new Op.Update<>(FIRST, at("1"), before.version()));

        assertThat(read(FIRST)).isEqualTo(before.next(at("1"), written.atMillis()));
        assertThat(read(FIRST).version()).isZero();
        assertThat(before.isOlderThan(read(FIRST))).isTrue();
    }

    @Test
    void anOversizedTransactionIsRefusedWithoutDroppingTheConnection() {
        Reply reply = write(new Op.Update<>(FIRST, at("x".repeat(1 << 20)), 0));

        assertThat(((Reply.Failed) reply).error()).hasMessageContaining("1 MB");
        assertThat(read(FIRST).version()).isZero();
    }

    /** The server listens on the second of three loopback addresses only. */
    @Test
    void oneNameForAWholeEnsembleLeadsToTheServerThatIsUp() {
        ZooKeeperOptions options = ZooKeeperOptions.at(
                "ensemble.test:" + HostAndPort.fromString(zooKeeper.address()).getPort());
        StaticHostProvider.Resolver dns = name -> new InetAddress[] {
            InetAddress.getByAddress(name, new byte[] {127, 0, 0, 2}),
            InetAddress.getByAddress(name, new byte[] {127, 0, 0, 1}),
            InetAddress.getByAddress(name, new byte[] {127, 0, 0, 3})
        };
        try (Store store = new ZooKeeperStore(options, Store.Observer.NONE, Duration.ofMillis(50), dns)) {
            for (int round = 0; round < 3; round++) {
                await().atMost(Duration.ofSeconds(30))
                        .pollInterval(Duration.ofMillis(10))
                        .until(() -> {
                            CompletableFuture<Reply> reply = new CompletableFuture<>();
                            store.submit(GroupRef.NONE, new Request.ListGroups(), reply::complete);
                            return reply.get() instanceof Reply.Names;
                        });
                store.reconnect();
            }
        }
    }

    @Test
    void aRefusalIsFinalOnlyOnceEveryAddressOfTheNameHasGivenOne(@TempDir Path folder) throws Exception {
        TrustManagerFactory jvm = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        jvm.init((KeyStore) null);
        byte[] anyCertificate = ((X509TrustManager) jvm.getTrustManagers()[0]).getAcceptedIssuers()[0].getEncoded();
        Path trust = Files.writeString(
                folder.resolve("trust.pem"),
                "-----BEGIN CERTIFICATE-----\n" + Base64.getMimeEncoder().encodeToString(anyCertificate)
                        + "\n-----END CERTIFICATE-----\n");
        ZooKeeperOptions options = ZooKeeperOptions.at("ensemble.test:"
                        + HostAndPort.fromString(zooKeeper.address()).getPort())
                .withTrustStore(trust, "");
        Files.delete(trust);
        InetAddress server = InetAddress.getLoopbackAddress();
        List<Reply> replies = new ArrayList<>();
        try (Store store = new ZooKeeperStore(options, Store.Observer.NONE, Duration.ofMillis(50), name ->
                new InetAddress[] {server, server, server})) {
            for (int attempt = 0; attempt < 3; attempt++) {
                CompletableFuture<Reply> reply = new CompletableFuture<>();
                store.submit(GroupRef.NONE, new Request.ListGroups(), reply::complete);
                replies.add(reply.get());
            }
        }

        assertThat(replies).hasExactlyElementsOfTypes(Reply.Lost.class, Reply.Lost.class, Reply.Failed.class);
    }

    @Test
    void malformedAddressesAreNamed() {
        for (String address : List.of(
                "", "zk1:2181,", "zk1:99999", "zk1:0", "zk 1:2181", "http://zk1:2181", "zk1:2181/a/../b", "zk1:1:2")) {
            assertThatThrownBy(() -> ZooKeeperOptions.at(address))
                    .hasMessageStartingWith("malformed ZooKeeper address \"" + address + "\"");
        }
        assertThat(ZooKeeperOptions.at("zk1, [::1]:2182/apps")).hasToString("zk1:2181,[::1]:2182/apps");
    }

    private void overwrite(String below, byte[] data, int version) throws Exception {
        DataTree tree = zooKeeper.server().getZKDatabase().getDataTree();
        tree.setData("/apps" + root + "/groups/orders" + below, data, version, tree.lastProcessedZxid, 0);
    }
}
