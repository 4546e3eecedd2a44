package dev.leasehold.agent;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.leasehold.admin.Admin;
import dev.leasehold.admin.GroupDescription;
import dev.leasehold.admin.GroupState;
import dev.leasehold.admin.internal.Catalog;
import dev.leasehold.admin.internal.OpenGroup;
import dev.leasehold.admin.internal.StoreCalls;
import dev.leasehold.core.store.Key;
import dev.leasehold.core.store.Store;
import dev.leasehold.zookeeper.EmbeddedZooKeeper;
import dev.leasehold.zookeeper.ZooKeeperOptions;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.LongStream;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** A group of its own for one test, on a real ZooKeeper that all tests share. Closes the agents that it started. */
public final class Cluster implements AfterEachCallback {
    public static final Duration PATIENCE = Duration.ofSeconds(30);

    private static final EmbeddedZooKeeper ZOOKEEPER = EmbeddedZooKeeper.start();
    private static final AtomicInteger ROOTS = new AtomicInteger();

    static {
        Runtime.getRuntime().addShutdownHook(new Thread(ZOOKEEPER::close));
        org.awaitility.Awaitility.setDefaultTimeout(PATIENCE);
        org.awaitility.Awaitility.setDefaultPollInterval(Duration.ofMillis(10));
    }

    public final String root = "/test-" + ROOTS.incrementAndGet();
    public final ZooKeeperOptions options =
            ZooKeeperOptions.at(ZOOKEEPER.address()).withRoot(root);
    public final Admin admin = Admin.connect(options);
    private final List<Agent> agents = new CopyOnWriteArrayList<>();

    public String address() {
        return ZOOKEEPER.address();
    }

    public Agent.Builder agent(String id) {
        return Agent.builder().connect(options).group("orders").id(id);
    }

    public Agent start(Agent.Builder builder) {
        Agent agent = builder.build();
        agents.add(agent);
        agent.start();
        return agent;
    }

    public GroupDescription describe() {
        return admin.describe("orders");
    }

    /** Waits until the group is stable, and the agents hold so many partitions each, in any order. */
    public GroupDescription awaitShares(Integer... shares) {
        await().untilAsserted(() -> {
            assertThat(agents.stream()
                            .map(Agent::status)
                            .filter(AgentStatus::isHealthy)
                            .map(status -> status.partitions().size()))
                    .containsExactlyInAnyOrder(shares);
            assertThat(describe().state()).isEqualTo(GroupState.STABLE);
        });
        return describe();
    }

    /** The reasons in the group's history, oldest first. */
    public List<String> history() {
        try (Store store = options.connect(Store.Observer.NONE, PATIENCE)) {
            OpenGroup group = new Catalog(new StoreCalls(store, PATIENCE)).open("orders");
            return LongStream.rangeClosed(1, group.plan().value().epoch())
                    .mapToObj(epoch -> group.calls()
                            .read(group.ref(), new Key.History(epoch))
                            .value()
                            .reason())
                    .toList();
        }
    }

    @Override
    public void afterEach(ExtensionContext context) {
        agents.forEach(agent -> agent.close(Duration.ZERO));
        admin.close();
    }
}
