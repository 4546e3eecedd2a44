package dev.leasehold.bench.contender;

import static org.awaitility.Awaitility.await;

import dev.leasehold.admin.Admin;
import dev.leasehold.agent.Agent;
import dev.leasehold.agent.Lease;
import dev.leasehold.agent.LeaseListener;
import dev.leasehold.bench.ownership.Recorder.Seat;
import dev.leasehold.core.strategy.LoadBalancingStrategy;
import java.time.Duration;

/** Leasehold through its public API. */
final class LeaseholdCluster implements Cluster {
    private interface Settings {
        void apply(Agent.Builder agent, boolean forCrash);
    }

    private final Servers servers;
    private final Settings settings;
    private int groups;

    private LeaseholdCluster(Servers servers, Settings settings) {
        this.servers = servers;
        this.settings = settings;
    }

    static Cluster atDefaults() {
        return onOneServer((agent, forCrash) -> {});
    }

    static Cluster withShortLease() {
        return onOneServer((agent, forCrash) -> agent.leaseDuration(Contender.SHORT_TIMEOUT));
    }

    static Cluster balanced(Duration cycle) {
        return onOneServer((agent, forCrash) -> {
            agent.strategy(LoadBalancingStrategy.balanced(cycle));
            if (forCrash) {
                agent.leaseDuration(Contender.SHORT_TIMEOUT);
            }
        });
    }

    static Cluster onEnsemble(Duration delay) {
        return new LeaseholdCluster(new Servers(3, delay), (agent, forCrash) -> {});
    }

    private static Cluster onOneServer(Settings settings) {
        return new LeaseholdCluster(new Servers(1, Duration.ZERO), settings);
    }

    // Each use of Admin has its own connection, so that no pings of its own count as the agents' idle load.
    @Override
    public Group createGroup(int partitions, boolean forCrash) {
        String group = "group-" + groups++;
        try (Admin admin = Admin.connect(servers.connectString())) {
            admin.createGroup(group, partitions);
        }
        return new Group() {
            @Override
            public Member member(Seat seat, boolean willCrash) {
                return servers.member(willCrash, address -> {
                    Agent.Builder builder =
                            Agent.builder().connect(address).group(group).listener(new Reporter(seat));
                    settings.apply(builder, forCrash);
                    Agent agent = builder.build();
                    return new Servers.Client(agent::start, agent::close);
                });
            }

            @Override
            public void close() {
                try (Admin admin = Admin.connect(servers.connectString())) {
                    // Of a thousand agents that close at once on two cores, some may give up and have to lapse.
                    await().pollDelay(Duration.ZERO)
                            .atMost(Duration.ofMinutes(1))
                            .ignoreExceptions()
                            .untilAsserted(() -> admin.deleteGroup(group));
                }
            }
        };
    }

    @Override
    public long requests() {
        return servers.requests();
    }

    @Override
    public void close() {
        servers.close();
    }

    private record Reporter(Seat seat) implements LeaseListener {
        @Override
        public void onAcquired(Lease lease) {
            seat.acquired(lease.partition());
        }

        @Override
        public void onReleasing(Lease lease) {
            seat.released(lease.partition());
        }

        @Override
        public void onLost(Lease lease) {
            seat.lost(lease.partition());
        }
    }
}
