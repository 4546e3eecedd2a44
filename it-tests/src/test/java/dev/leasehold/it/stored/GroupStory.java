package dev.leasehold.it.stored;

import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.leasehold.admin.Admin;
import dev.leasehold.admin.GroupAdmin;
import dev.leasehold.admin.GroupSpec;
import dev.leasehold.admin.Operation;
import dev.leasehold.admin.PartitionDescription;
import dev.leasehold.agent.Agent;
import dev.leasehold.agent.Lease;
import dev.leasehold.agent.LeaseListener;
import dev.leasehold.core.model.WorkStatus;
import dev.leasehold.core.store.GroupRef;
import dev.leasehold.core.store.Key;
import dev.leasehold.core.store.Reply;
import dev.leasehold.core.store.Request;
import dev.leasehold.core.store.Store;
import dev.leasehold.core.strategy.LoadBalancingStrategy;
import dev.leasehold.it.support.Cli;
import dev.leasehold.it.support.Http;
import dev.leasehold.service.Service;
import dev.leasehold.service.ServiceConfig;
import dev.leasehold.service.scaling.ScalingConfig;
import dev.leasehold.zookeeper.ZooKeeperOptions;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.function.BiPredicate;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** The fixture's groups without a stream, which use every kind of node. Its agents run until it is closed. */
final class GroupStory implements AutoCloseable {
    static final Duration PATIENCE = Duration.ofMinutes(1);

    private final String address;
    private final Admin admin;
    private final List<Agent> running = new ArrayList<>();
    private final CountDownLatch dumped = new CountDownLatch(1);

    GroupStory(String address) {
        this.address = address;
        admin = Admin.connect(address);
    }

    void write(Path export) throws IOException, InterruptedException {
        tenants();
        Cli.run("group", "export", "tenants", "--output", export.toString(), "--connect", address)
                .succeeded();
        admin.group("moved").importFrom(admin.group("tenants").export());
        admin.group("moved").sealAndExport("operator");

        workedOnce("deleted");
        admin.deleteGroup("deleted");
        cutShort(
                (group, request) -> group.generation() > 0 && request instanceof Request.Prepare,
                doomed -> doomed.createGroup("half-created", 3));
        cutShort(
                (group, request) -> group.generation() > 0 && request instanceof Request.Prepare,
                doomed -> doomed.group("half-imported")
                        .importFrom(admin.group("tenants").export()));
        workedOnce("half-deleted");
        cutShort(
                (group, request) -> request.equals(new Request.Read(List.of(Key.PLAN))),
                doomed -> doomed.deleteGroup("half-deleted"));

        shards();
    }

    /** Named, with every setting, and members whose leases outlast a test. One waits for a partition that it asked for. */
    private void tenants() {
        admin.createGroup("tenants", GroupSpec.named());
        GroupAdmin group = admin.group("tenants");
        group.apply(Operation.add(List.of("acme", "closed", "Zürich 株式会社", "idle", "wanted")), "operator");
        Agent.Builder keeper = Agent.builder()
                .id("keeper")
                .leaseDuration(Duration.ofHours(1))
                .weight(2)
                .maxPartitions(10)
                .tier(1)
                .revision("v7")
                .address("10.0.0.7:8080");
        join("tenants", keeper, new LeaseListener() {
            @Override
            public void onAcquired(Lease lease) {
                lease.checkpoint("at " + lease.name()).join();
                lease.report(new WorkStatus(42, 1_500, true, "the database is away"));
            }

            @Override
            public void onReleasing(Lease lease) {
                if (lease.name().equals("wanted")) {
                    Uninterruptibles.awaitUninterruptibly(dumped);
                }
            }
        });
        awaitAll("tenants", PartitionDescription::stalled);

        group.apply(Operation.remove(List.of("closed")), "operator");
        group.apply(Operation.pause("idle"), "operator");
        group.apply(Operation.pin("acme", "keeper", true), "operator");
        group.apply(Operation.freeze(), "operator");
        Agent spare = join("tenants", Agent.builder().id("spare").tier(2), lease -> {});
        await().ignoreExceptions()
                .until(() -> group.apply(Operation.drain("spare"), "operator").changed());
        spare.close();
        Agent.Builder asker = Agent.builder()
                .id("asker")
                .tier(1)
                .leaseDuration(Duration.ofHours(1))
                .strategy(LoadBalancingStrategy.balanced(Duration.ofMillis(50)));
        join("tenants", asker, lease -> {});
        await().ignoreExceptions()
                .until(() -> group.apply(Operation.pin("wanted", "asker", false), "operator")
                        .changed());
        group.apply(Operation.setDelays(Duration.ofSeconds(30), Duration.ofSeconds(5)), "operator");
    }

    /** Numbered, in its second generation, shrunk from 5 to 4, and with an owner that will seem to have crashed. */
    private void shards() throws IOException {
        workedOnce("shards");
        admin.deleteGroup("shards");
        workedOnce("shards");
        admin.group("shards").apply(Operation.resize(4), "operator");
        join(
                "shards",
                Agent.builder().id("second").leaseDuration(Duration.ofSeconds(2)),
                lease -> lease.report(new WorkStatus(700, 0, false, null)));
        awaitAll("shards", partition -> partition.lagEvents() != null);
        try (Service service = service(address, Duration.ofMinutes(1))) {
            Http http = new Http(service.uri());
            await().atMost(PATIENCE)
                    .until(() ->
                            http.get("/api/v1/groups/shards/scaling").body().contains("\"desiredAgents\":3,"));
        }
    }

    /** A service that scales the group of shards. */
    static Service service(String zooKeeper, Duration coolDown) throws IOException {
        ServiceConfig config = new ServiceConfig();
        config.port = 0;
        ScalingConfig scaling = new ScalingConfig();
        scaling.coolDown = io.dropwizard.util.Duration.seconds(coolDown.toSeconds());
        scaling.interval = io.dropwizard.util.Duration.milliseconds(100);
        config.scaling = Map.of("shards", scaling);
        return Service.start(config, ZooKeeperOptions.at(zooKeeper));
    }

    private void workedOnce(String group) {
        admin.createGroup(group, 5);
        Agent agent = join(
                group,
                Agent.builder().id("first"),
                lease -> lease.checkpoint("at " + lease.name()).join());
        awaitAll(group, partition -> partition.checkpoint() != null);
        agent.close();
    }

    private Agent join(String group, Agent.Builder builder, LeaseListener listener) {
        Agent agent = builder.connect(address).group(group).listener(listener).build();
        running.add(agent);
        agent.start();
        return agent;
    }

    private void awaitAll(String group, Predicate<PartitionDescription> condition) {
        await().atMost(PATIENCE)
                .until(() -> admin.describe(group).partitions().stream().allMatch(condition));
    }

    /** Runs an operation whose client dies at the first such request. */
    private void cutShort(BiPredicate<GroupRef, Request> fatal, Consumer<Admin> operation) {
        Store store = ZooKeeperOptions.at(address).connect(Store.Observer.NONE, Duration.ofSeconds(1));
        Store mortal = new Store() {
            @Override
            public void submit(GroupRef group, Request request, Consumer<Reply> onReply) {
                if (fatal.test(group, request)) {
                    store.close();
                }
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
        try (Admin doomed = Admin.connect((observer, pause) -> mortal)) {
            assertThatThrownBy(() -> operation.accept(doomed)).hasMessage("the connection is closed");
        }
    }

    @Override
    public void close() {
        dumped.countDown();
        running.forEach(Agent::close);
        admin.close();
    }
}
