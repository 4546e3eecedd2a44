package dev.leasehold.it.security;

import static dev.leasehold.it.security.SecuredServer.STORE_PASSWORD;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;

import ch.qos.logback.classic.Level;
import com.google.common.base.Throwables;
import dev.leasehold.admin.Admin;
import dev.leasehold.agent.Agent;
import dev.leasehold.core.model.LeaseholdException;
import dev.leasehold.core.model.LeaseholdException.Kind;
import dev.leasehold.it.support.CapturedLog;
import dev.leasehold.it.support.Cli;
import dev.leasehold.it.support.Relay;
import dev.leasehold.zookeeper.ZooKeeperOptions;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.KeeperException.NoAuthException;
import org.apache.zookeeper.ZKUtil;
import org.apache.zookeeper.ZooDefs;
import org.apache.zookeeper.ZooKeeper;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Digest passwords and TLS. Every test also checks that no secret was logged, at any level. */
class SecurityTest {
    /** Every secret here holds this. */
    private static final String SECRET = "s3cret";

    private static final String VIEWER = ZooKeeperOptions.digestIdentity("viewer", "viewer-s3cret");

    @TempDir
    static Path folder;

    private static SecuredServer server;

    private final String root = "/" + UUID.randomUUID();
    private final CapturedLog log = new CapturedLog(Level.TRACE);

    @BeforeAll
    static void start() throws IOException {
        server = new SecuredServer(folder);
    }

    @AfterAll
    static void stop() {
        server.close();
    }

    @AfterEach
    void noSecretWasLogged() {
        log.close();
        assertThat(log.entries()).noneMatch(entry -> entry.contains(SECRET));
    }

    @Test
    void clientWithoutCredentialsCanNeitherReadNorChangeAnyNode() throws Exception {
        ZooKeeperOptions app = plain().withDigest("app", "app-s3cret");
        try (Agent agent = working(app);
                ZooKeeper owner = new ZooKeeper(server.plainAddress(), 30_000, event -> {});
                ZooKeeper stranger = new ZooKeeper(server.plainAddress(), 30_000, event -> {})) {
            owner.addAuthInfo("digest", "app:app-s3cret".getBytes(UTF_8));
            List<String> nodes = ZKUtil.listSubTreeBFS(owner, root);
            assertThat(nodes).anyMatch(path -> path.contains("/members/")).anyMatch(path -> path.endsWith("/0/1"));

            for (String path : nodes) {
                assertThat(new String(owner.getData(path, false, null), ISO_8859_1) + owner.getACL(path, null))
                        .doesNotContain(SECRET);
                assertThat(List.<ThrowingCallable>of(
                                () -> stranger.getData(path, false, null),
                                () -> stranger.getChildren(path, false),
                                () -> stranger.setData(path, new byte[0], -1),
                                () -> stranger.setACL(path, ZooDefs.Ids.OPEN_ACL_UNSAFE, -1),
                                () -> stranger.create(
                                        path + "/x", new byte[0], ZooDefs.Ids.OPEN_ACL_UNSAFE, CreateMode.PERSISTENT)))
                        .allSatisfy(call -> assertThatThrownBy(call).isInstanceOf(NoAuthException.class));
                if (!path.equals(root)) {
                    assertThatThrownBy(() -> stranger.delete(path, -1)).isInstanceOf(NoAuthException.class);
                }
            }
            assertDenied(plain(), Admin::groupNames, "a client without credentials");
            assertDenied(plain(), admin -> admin.describe("orders"), "a client without credentials");
            assertDenied(plain(), admin -> admin.deleteGroup("orders"), "a client without credentials");
            assertDenied(plain(), admin -> admin.createGroup("other", 1), "a client without credentials");
            assertThat(app + " " + agent.status()).doesNotContain(SECRET);
            assertThat(log.entries()).isNotEmpty();
        }
    }

    @Test
    void agentWithAWrongPasswordDoesNotStartAndSaysWhy() {
        run(plain().withDigest("app", "app-s3cret"), admin -> admin.createGroup("orders", 2));

        try (Agent agent = agent(plain().withDigest("app", "wrong-s3cret"))) {
            assertThat(agent.startAsync())
                    .failsWithin(Duration.ofMinutes(1))
                    .withThrowableThat()
                    .havingCause()
                    .withMessage("ZooKeeper denied access to " + root
                            + "/groups/orders; check the credentials (connected as digest user \"app\")");
        }
    }

    @Test
    void readerDescribesAndChangesNothingEvenWithTheAgentsCertificate() {
        ZooKeeperOptions viewer = tls("app").withDigest("viewer", "viewer-s3cret");
        try (Agent agent = working(tls("app").withDigest("app", "app-s3cret").withReaders(VIEWER))) {
            run(viewer, admin -> {
                assertThat(admin.groups()).hasSize(1);
                assertThat(admin.describe("orders").partitions())
                        .allMatch(partition -> agent.id().equals(partition.owner()));
            });
            assertDenied(viewer, admin -> admin.deleteGroup("orders"), "viewer");
            assertDenied(viewer, admin -> admin.createGroup("other", 1), "viewer");
            assertDenied(tls("app"), admin -> admin.describe("orders"), "the certificate in");
        }
    }

    @Test
    void clientCertificateClosesTheNodesToOtherCertificatesUnlessTheyAreNamed() {
        run(tls("app"), admin -> admin.createGroup("orders", 1));
        assertDenied(tls("viewer"), admin -> admin.describe("orders"), "viewer.p12");

        // Below a node that is closed to the other, too.
        String shared = root + "/shared";
        run(tls("app").withRoot(shared).withWriters("x509:CN=viewer"), admin -> admin.createGroup("orders", 1));
        run(tls("viewer").withRoot(shared), admin -> {
            admin.deleteGroup("orders");
            admin.createGroup("other", 1);
        });
    }

    @Test
    void tlsNeedsNoJarBeyondThoseThatComeWithTheAgent() {
        Visitor.visit(
                List.of(),
                server.secureAddress(),
                root,
                server.certificate("server").toString(),
                server.keys("app").toString());

        run(tls("app"), admin -> assertThat(admin.groupNames()).containsExactly(Visitor.GROUP));
    }

    @Test
    void agentAuthenticatesAgainAfterItsConnectionBreaks() {
        try (Relay relay = new Relay(server.secureAddress());
                Agent agent = working(tls(relay.address(), "app").withDigest("app", "app-s3cret"));
                Admin admin = Admin.connect(plain().withDigest("app", "app-s3cret"))) {
            relay.dropConnections();

            agent.close();

            assertThat(admin.describe("orders").agents()).as("left cleanly").isEmpty();
        }
    }

    @Test
    void certificateThatIsNotAcceptedIsNamedAsTheCause() {
        assertDenied(
                tls("app").withTrustStore(server.certificate("viewer"), ""),
                Admin::groupNames,
                "the server's TLS certificate is not trusted");
        assertDenied(
                tls(server.secureAddress().replace("127.0.0.1", "localhost"), "app"),
                Admin::groupNames,
                "No name matching localhost");
        assertDenied(tls("server"), Admin::groupNames, "the server refused the TLS handshake");
    }

    @Test
    void portOfTheWrongKindIsNamedAsAPossibleCause() {
        CompletableFuture<Throwable> withoutTls = CompletableFuture.supplyAsync(
                () -> catchThrowable(() -> run(ZooKeeperOptions.at(server.secureAddress()), Admin::groupNames)),
                task -> new Thread(task).start());

        assertThatThrownBy(() -> run(tls(server.plainAddress(), "app"), Admin::groupNames))
                .hasMessageContaining("no TLS on this port");
        assertThat(withoutTls.join()).hasMessageContaining("expects TLS");
    }

    @Test
    void mistakesInTheOptionsAreRefusedWithoutShowingSecrets() {
        ZooKeeperOptions app = plain().withDigest("app", "app-s3cret");
        Map.<String, ThrowingCallable>of(
                        "holds no user or password", () -> ZooKeeperOptions.at("app:s3cret@127.0.0.1:2181"),
                        "has no colon", () -> plain().withDigest("app:s3cret", ""),
                        "the hash, never the password", () -> app.withReaders("digest:viewer:s3cret"),
                        "need credentials", () -> plain().withReaders(VIEWER),
                        "password was incorrect", () -> app.withKeyStore(server.keys("app"), "wrong-s3cret"),
                        "does not exist", () -> app.withTrustStore(folder.resolve("none.p12"), SECRET),
                        "JAAS configuration", () -> app.withSasl("Missing"))
                .forEach((message, call) -> assertThatThrownBy(call)
                        .isInstanceOf(IllegalArgumentException.class)
                        .hasMessageContaining(message)
                        .satisfies(SecurityTest::assertShowsNoSecret));
    }

    @Test
    void commandLineTakesItsSecretsFromTheEnvironment() {
        Map<String, String> environment = Map.of(
                "LEASEHOLD_CONNECT",
                server.secureAddress(),
                "LEASEHOLD_USER",
                "app",
                "LEASEHOLD_PASSWORD",
                "app-s3cret",
                "LEASEHOLD_TRUST_STORE",
                server.certificate("server").toString(),
                "LEASEHOLD_KEY_STORE",
                server.keys("app").toString(),
                "LEASEHOLD_KEY_STORE_PASSWORD",
                STORE_PASSWORD,
                "LEASEHOLD_READERS",
                VIEWER,
                "LEASEHOLD_LOG",
                "debug");
        try (Cli create = Cli.start(environment, "group", "create", "orders", "--partitions", "2", "--root", root)) {
            assertThat(create.awaitExit().succeeded().toString()).doesNotContain(SECRET);
        }

        run(plain().withDigest("viewer", "viewer-s3cret"), admin -> admin.describe("orders"));
        assertDenied(plain(), admin -> admin.describe("orders"), "denied access");
    }

    private ZooKeeperOptions plain() {
        return ZooKeeperOptions.at(server.plainAddress()).withRoot(root);
    }

    private ZooKeeperOptions tls(String client) {
        return tls(server.secureAddress(), client);
    }

    private ZooKeeperOptions tls(String address, String client) {
        return ZooKeeperOptions.at(address)
                .withRoot(root)
                .withTrustStore(server.certificate("server"), "")
                .withKeyStore(server.keys(client), STORE_PASSWORD);
    }

    private static Agent agent(ZooKeeperOptions options) {
        return Agent.builder()
                .connect(options)
                .group("orders")
                .initialPartitions(2)
                .listener(lease -> {})
                .build();
    }

    private static Agent working(ZooKeeperOptions options) {
        Agent agent = agent(options);
        agent.start();
        await().atMost(Duration.ofMinutes(1))
                .untilAsserted(() -> assertThat(agent.status().partitions()).hasSize(2));
        return agent;
    }

    private static void run(ZooKeeperOptions options, Consumer<Admin> action) {
        try (Admin admin = Admin.connect(options)) {
            action.accept(admin);
        }
    }

    private static void assertDenied(ZooKeeperOptions options, Consumer<Admin> action, String cause) {
        assertThatThrownBy(() -> run(options, action))
                .hasMessageContaining(cause)
                .satisfies(SecurityTest::assertShowsNoSecret)
                .isInstanceOfSatisfying(
                        LeaseholdException.class,
                        error -> assertThat(error.kind()).isEqualTo(Kind.DENIED));
    }

    private static void assertShowsNoSecret(Throwable error) {
        assertThat(Throwables.getStackTraceAsString(error)).doesNotContain(SECRET);
    }
}
