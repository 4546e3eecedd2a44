package dev.leasehold.it.service;

import static dev.leasehold.it.service.Site.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.leasehold.agent.Agent;
import dev.leasehold.core.model.WorkStatus;
import dev.leasehold.core.store.GroupRef;
import dev.leasehold.core.store.Reply;
import dev.leasehold.core.store.Request;
import dev.leasehold.core.store.Store;
import dev.leasehold.it.support.Http;
import dev.leasehold.service.Service;
import dev.leasehold.service.ServiceConfig;
import dev.leasehold.zookeeper.ZooKeeperOptions;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.ZooDefs;
import org.apache.zookeeper.ZooKeeper;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class ViewTest {
    @AutoClose
    private static final Site SITE = new Site();

    private final Http http = SITE.http;

    @AfterEach
    void stopAgents() {
        SITE.stopAgents();
    }

    @Test
    void answersSayHowStaleTheyAreUntilZooKeeperIsBack() throws IOException {
        SITE.run("restarted", 8, "a");
        SITE.zooKeeper.suspend();
        try (Service late = SITE.anotherService(config -> {})) {
            try {
                eventually(() -> http.get("/health/ready").problem(503));
                Http.Answer stale = http.get("/api/v1/groups/restarted");
                assertThat(stale.json().get("partitions")).hasSize(8);
                assertThat(stale.json().get("staleSeconds").asDouble()).isPositive();
                assertThat(Double.parseDouble(stale.header("Leasehold-Stale-Seconds")))
                        .isPositive();
                assertThat(http.get("/api/v1/groups/restarted/history").problem(503))
                        .contains("ZooKeeper");
                assertThat(http.get("/health/live").status()).isEqualTo(200);
                assertThat(http.get("/metrics").body()).contains("leasehold_zookeeper_up 0");
                assertThat(http.get(late.uri() + "api/v1/groups").problem(503)).contains(SITE.zooKeeper.address());
            } finally {
                SITE.zooKeeper.resume();
            }
            SITE.join("restarted", "b");
            SITE.settle("restarted", 2);
            assertThat(http.get("/api/v1/groups/restarted").json().has("staleSeconds"))
                    .isFalse();
            eventually(() -> assertThat(http.get(late.uri() + "api/v1/groups/restarted/agents")
                            .json())
                    .hasSize(2));
        }
    }

    @Test
    void aFleetThatDiedEntirelyIsDegradedWithinTwoLeases() {
        SITE.admin.createGroup("dead", 6);
        List<Agent> fleet = List.of(SITE.join("dead", "a"), SITE.join("dead", "b"));
        SITE.settle("dead", 2);

        long died = System.nanoTime();
        fleet.forEach(SITE::crash);

        eventually(() -> assertThat(http.get("/api/v1/groups/dead").json().findValuesAsText("owner"))
                .containsOnly("null"));
        Duration took = Duration.ofNanos(System.nanoTime() - died);
        System.out.println("A dead fleet showed after " + took);
        assertThat(took).isLessThan(Site.LEASE.multipliedBy(2));
        assertThat(http.get("/api/v1/groups/dead").json().findValuesAsText("state"))
                .containsExactly("DEGRADED", "SILENT", "SILENT");
    }

    @Test
    void aStalledPartitionDegradesItsGroupUntilItIsPaused() {
        SITE.admin.createGroup("stuck", 2);
        SITE.join("stuck", "a", lease -> lease.report(new WorkStatus(0, 0, lease.partition() == 1, null)));
        eventually(() -> assertThat(http.get("/api/v1/groups/stuck").json().findValuesAsText("state"))
                .containsExactly("DEGRADED", "ACTIVE"));

        http.post("/api/v1/groups/stuck/pause", "{'partition': 1}").json();

        assertThat(http.get("/api/v1/groups/stuck/wait").json().get("stalled").asInt())
                .isZero();
    }

    @Test
    void longCheckpointsOfALargeGroupAreNotKeptYetAreAnsweredWhole() throws IOException {
        String checkpoint = "x" + "\uD83D\uDE00".repeat(100) + "y".repeat(3_600);
        SITE.run("long", 2_700);
        for (int partition : List.of(0, 2_699)) {
            http.post(
                            "/api/v1/groups/long/checkpoints",
                            "{'partition': %d, 'to': '%s'}".formatted(partition, checkpoint))
                    .json();
        }

        for (String path : List.of("", "/partitions?limit=1", "/partitions?after=2000", "/partitions/2699")) {
            assertThat(http.get("/api/v1/groups/long" + path).json().findValuesAsText("checkpoint"))
                    .contains(checkpoint)
                    .isSubsetOf(checkpoint, "null");
        }
        try (BufferedReader stream = new BufferedReader(
                new InputStreamReader(http.open("/api/v1/groups/long/events").body(), UTF_8))) {
            assertThat(stream.lines().skip(1).findFirst().orElseThrow())
                    .contains("\"" + checkpoint.substring(0, 63) + "… (shortened)\"")
                    .doesNotContain(checkpoint);
        }
        SITE.admin.deleteGroup("long");
    }

    @Test
    void readersCostTheStoreNothing() throws IOException {
        SITE.run("read", 500);
        http.post("/api/v1/groups/read/freeze", "").json();
        AtomicInteger requests = new AtomicInteger();
        ServiceConfig config = new ServiceConfig();
        config.port = 0;
        try (Service counted = Service.start(
                config,
                (observer, pause) ->
                        counting(ZooKeeperOptions.at(SITE.zooKeeper.address()).connect(observer, pause), requests))) {
            Http reader = new Http(counted.uri());
            eventually(() ->
                    assertThat(reader.get("/api/v1/groups/read/history").json()).isNotEmpty());
            eventually(() -> reader.get("/health/ready").json());
            assertThat(requests.getAndSet(0)).isPositive();
            for (String path : List.of(
                    "", "/read", "/read/agents", "/read/partitions", "/read/history", "/read/lag", "/unknown")) {
                assertThat(reader.get("/api/v1/groups" + path).status()).isEqualTo(path.equals("/unknown") ? 404 : 200);
            }
            assertThat(requests).hasValue(0);
        }
    }

    @Test
    void aDamagedGroupOrAStrayNodeHidesNoOtherGroup() throws Exception {
        SITE.run("damaged", 1);
        ZooKeeper raw = new ZooKeeper(SITE.zooKeeper.address(), 30_000, event -> {});
        try {
            raw.create(
                    "/leasehold/groups/damaged/1/bells/stray",
                    new byte[0],
                    ZooDefs.Ids.OPEN_ACL_UNSAFE,
                    CreateMode.PERSISTENT);
            byte[] plan = raw.getData("/leasehold/groups/damaged/1/plan", false, null);
            raw.setData("/leasehold/groups/damaged/1/plan", new byte[] {99}, -1);

            eventually(() ->
                    assertThat(http.get("/api/v1/groups/damaged").problem(502)).contains("plan"));
            assertThat(http.get("/api/v1/groups?state=DEGRADED").json().findValuesAsText("name"))
                    .contains("damaged");
            SITE.run("sound", 1, "a");

            raw.setData("/leasehold/groups/damaged/1/plan", plan, -1);
            eventually(() -> http.get("/api/v1/groups/damaged").json());
        } finally {
            raw.close();
        }
    }

    /** Counts all but the view's heartbeat. */
    private static Store counting(Store store, AtomicInteger requests) {
        return new Store() {
            @Override
            public void submit(GroupRef group, Request request, Consumer<Reply> onReply) {
                requests.addAndGet(request instanceof Request.WatchAll ? 0 : 1);
                store.submit(group, request, onReply);
            }

            @Override
            public void reconnect() {
                store.reconnect();
            }

            @Override
            public void close() {
                store.close();
            }
        };
    }
}
