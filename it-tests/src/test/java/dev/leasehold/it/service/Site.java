package dev.leasehold.it.service;

import static org.awaitility.Awaitility.await;

import dev.leasehold.admin.Admin;
import dev.leasehold.agent.Agent;
import dev.leasehold.agent.LeaseListener;
import dev.leasehold.core.store.Store;
import dev.leasehold.it.support.Http;
import dev.leasehold.service.Service;
import dev.leasehold.service.ServiceConfig;
import dev.leasehold.service.access.Token;
import dev.leasehold.zookeeper.EmbeddedZooKeeper;
import dev.leasehold.zookeeper.ZooKeeperOptions;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.awaitility.core.ThrowingRunnable;

/** A ZooKeeper, a service and any agents that a test asks for, all in this JVM. */
final class Site implements AutoCloseable {
    static final Duration PATIENCE = Duration.ofMinutes(1);
    static final Duration LEASE = Duration.ofSeconds(3);
    static final Token READER = new Token("grafana", Token.Role.READ, "a-secret-for-reading");
    static final Token OPERATOR = new Token("alice", Token.Role.ADMIN, "a-secret-for-changing");

    final EmbeddedZooKeeper zooKeeper = EmbeddedZooKeeper.start();
    final Admin admin = Admin.connect(zooKeeper.address());
    final Service service;
    final Http http;
    private final Map<Agent, Store> agents = new ConcurrentHashMap<>();

    Site() {
        this(config -> {});
    }

    Site(Consumer<ServiceConfig> settings) {
        service = anotherService(settings);
        http = new Http(service.uri());
    }

    Service anotherService(Consumer<ServiceConfig> settings) {
        ServiceConfig config = new ServiceConfig();
        config.port = 0;
        settings.accept(config);
        try {
            return Service.start(config, ZooKeeperOptions.at(zooKeeper.address()));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    Agent join(String group, String id) {
        return join(group, id, lease -> {});
    }

    Agent join(String group, String id, LeaseListener listener) {
        CompletableFuture<Store> connection = new CompletableFuture<>();
        Agent agent = Agent.builder()
                .connect((observer, pause) -> {
                    connection.complete(ZooKeeperOptions.at(zooKeeper.address()).connect(observer, pause));
                    return connection.join();
                })
                .group(group)
                .id(id)
                .leaseDuration(LEASE)
                .listener(listener)
                .build();
        agent.startAsync().join();
        agents.put(agent, connection.join());
        return agent;
    }

    /** Ends the agent without a word to ZooKeeper. */
    void crash(Agent agent) {
        agents.remove(agent).close();
        new Thread(() -> agent.close(Duration.ZERO)).start(); // It tries for a while to say goodbye.
    }

    /** Creates a group with these agents, and waits until the service shows it stable. */
    void run(String group, int partitions, String... ids) {
        admin.createGroup(group, partitions);
        Arrays.stream(ids).forEach(id -> join(group, id));
        settle(group, ids.length);
    }

    void settle(String group, int agentCount) {
        eventually(() -> http.with("Authorization", "Bearer " + READER.secret())
                .get("/api/v1/groups/" + group + "/wait?agents=" + agentCount)
                .json());
    }

    static void eventually(ThrowingRunnable assertion) {
        await().atMost(PATIENCE)
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(40))
                .pollInSameThread()
                .ignoreExceptions()
                .untilAsserted(assertion);
    }

    void stopAgents() {
        agents.keySet().forEach(Agent::close);
        agents.clear();
    }

    @Override
    public void close() throws IOException {
        try (zooKeeper;
                admin;
                service) {
            stopAgents();
        }
    }
}
