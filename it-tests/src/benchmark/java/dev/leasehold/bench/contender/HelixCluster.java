package dev.leasehold.bench.contender;

import dev.leasehold.bench.ownership.Recorder.Seat;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.helix.HelixManager;
import org.apache.helix.InstanceType;
import org.apache.helix.SystemPropertyKeys;
import org.apache.helix.controller.rebalancer.strategy.AutoRebalanceStrategy;
import org.apache.helix.manager.zk.ZKHelixAdmin;
import org.apache.helix.manager.zk.ZKHelixManager;
import org.apache.helix.model.HelixConfigScope.ConfigScopeProperty;
import org.apache.helix.model.IdealState;
import org.apache.helix.model.LeaderStandbySMD;
import org.apache.helix.model.builder.HelixConfigScopeBuilder;
import org.apache.helix.participant.statemachine.StateModelFactory;

/** Each group is a Helix cluster with one FULL_AUTO resource of one replica. No cloud feature is configured. */
final class HelixCluster implements Cluster {
    private static final String RESOURCE = "work";

    /** The shortest session that a stock ZooKeeper grants. */
    private static final String SHORT_SESSION_MILLIS = "4000";

    private final boolean tuned;
    private final Servers servers = new Servers(1, Duration.ZERO);
    private final ZKHelixAdmin admin =
            new ZKHelixAdmin.Builder().setZkAddress(servers.connectString()).build();
    private final HelixController controller = new HelixController(servers.connectString());
    private final AtomicInteger names = new AtomicInteger();

    /** Tuned means batch messages, and short sessions for a crash. */
    HelixCluster(boolean tuned) throws IOException {
        this.tuned = tuned;
    }

    @Override
    public Group createGroup(int partitions, boolean forCrash) throws IOException {
        if (tuned && forCrash) {
            System.setProperty(SystemPropertyKeys.ZK_SESSION_TIMEOUT, SHORT_SESSION_MILLIS);
        } else {
            System.clearProperty(SystemPropertyKeys.ZK_SESSION_TIMEOUT);
        }
        String cluster = "cluster-" + names.incrementAndGet();
        create(cluster, partitions);
        controller.control(cluster);
        return new Group() {
            @Override
            public Member member(Seat seat, boolean willCrash) {
                return servers.member(willCrash, address -> participant(cluster, address, seat));
            }

            @Override
            public void close() throws IOException {
                controller.resign();
                admin.dropCluster(cluster);
            }
        };
    }

    @Override
    public boolean mayRestUneven() {
        return true;
    }

    @Override
    public long requests() {
        return servers.requests();
    }

    @Override
    public void close() {
        controller.close();
        admin.close();
        servers.close();
    }

    private void create(String cluster, int partitions) {
        admin.addCluster(cluster);
        admin.setConfig(
                new HelixConfigScopeBuilder(ConfigScopeProperty.CLUSTER)
                        .forCluster(cluster)
                        .build(),
                Map.of(ZKHelixManager.ALLOW_PARTICIPANT_AUTO_JOIN, "true"));
        admin.addStateModelDef(cluster, LeaderStandbySMD.name, LeaderStandbySMD.build());
        admin.addResource(
                cluster,
                RESOURCE,
                partitions,
                LeaderStandbySMD.name,
                IdealState.RebalanceMode.FULL_AUTO.name(),
                AutoRebalanceStrategy.class.getName());
        IdealState resource = admin.getResourceIdealState(cluster, RESOURCE);
        resource.setBatchMessageMode(tuned);
        admin.setResourceIdealState(cluster, RESOURCE, resource);
        admin.rebalance(cluster, RESOURCE, 1);
    }

    private Servers.Client participant(String cluster, String address, Seat seat) {
        String name = "agent_" + names.incrementAndGet();
        HelixManager manager = new ZKHelixManager(cluster, name, InstanceType.PARTICIPANT, address);
        manager.getStateMachineEngine()
                .registerStateModelFactory(LeaderStandbySMD.name, new StateModelFactory<HelixPartition>() {
                    @Override
                    public HelixPartition createNewStateModel(String resource, String partition) {
                        return new HelixPartition(seat, Integer.parseInt(partition.substring(RESOURCE.length() + 1)));
                    }
                });
        return new Servers.Client(manager::connect, manager::disconnect);
    }
}
