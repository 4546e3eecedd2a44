package dev.leasehold.bench.soak;

import static org.assertj.core.api.Assertions.assertThat;

import dev.leasehold.agent.Agent;
import dev.leasehold.agent.AgentStatus;
import dev.leasehold.core.store.Store;
import dev.leasehold.events.EventProcessor;
import dev.leasehold.events.EventProcessorBuilder;
import dev.leasehold.it.support.Relay;
import dev.leasehold.source.Source;
import dev.leasehold.zookeeper.ZooKeeperOptions;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * The members of one group. The veteran stays for the whole run, so that whatever an agent fails to let go of piles up
 * in it. The others come and go, each under a new id.
 */
final class Crew implements AutoCloseable {
    static final String VETERAN = "veteran";
    private static final Duration LEASE = Duration.ofSeconds(2);

    private record Running(Supplier<AgentStatus> status, Consumer<Duration> close) {}

    private record Member(Running running, AtomicReference<Store> connection) {}

    private interface Starter {
        Running start(String id, Store.Connector store);
    }

    final String group;
    private final String zooKeeper;
    private final Starter starter;
    private final Relay veteransLink;
    private final Running veteran;
    private final Queue<Member> others = new ArrayDeque<>();
    private int joined;

    private Crew(String zooKeeper, String group, Starter starter) {
        this.zooKeeper = zooKeeper;
        this.group = group;
        this.starter = starter;
        veteransLink = new Relay(zooKeeper);
        veteran = starter.start(VETERAN, ZooKeeperOptions.at(veteransLink.address()));
        join();
    }

    /** Plain agents, with a thread for each lease that checkpoints now and then. */
    static Crew ofWorkers(String zooKeeper, String group, int partitions) {
        return new Crew(zooKeeper, group, (id, store) -> {
            Agent agent = Agent.builder()
                    .connect(store)
                    .group(group)
                    .initialPartitions(partitions)
                    .id(id)
                    .leaseDuration(LEASE)
                    .worker(lease -> {
                        while (lease.keepWorking()) {
                            var unused = lease.checkpoint(String.valueOf(System.currentTimeMillis()));
                            lease.pause(Duration.ofSeconds(3));
                        }
                    })
                    .build();
            agent.start();
            return new Running(agent::status, agent::close);
        });
    }

    static Crew ofProcessors(String zooKeeper, Flow flow) {
        return new Crew(zooKeeper, flow.name(), (id, store) -> {
            Source source = flow.open();
            EventProcessorBuilder builder = EventProcessor.builder()
                    .connect(store)
                    .group(flow.name())
                    .source(source)
                    .threads(2) // Each may add a pooled connection at any time, which would pass for growth.
                    .agent(agent -> agent.id(id).leaseDuration(LEASE));
            flow.handleWith(builder);
            EventProcessor processor = builder.build();
            processor.start();
            return new Running(processor::status, timeout -> {
                processor.close(timeout);
                source.close();
            });
        });
    }

    int size() {
        return 1 + others.size();
    }

    void join() {
        AtomicReference<Store> connection = new AtomicReference<>();
        Running running = starter.start("worker-" + ++joined, (observer, pause) -> {
            Store store = ZooKeeperOptions.at(zooKeeper).connect(observer, pause);
            if (!observer.equals(Store.Observer.NONE)) { // The agent's, and not a processor's look at its group.
                connection.set(store);
            }
            return store;
        });
        others.add(new Member(running, connection));
    }

    void leave() {
        others.remove().running().close().accept(Duration.ofSeconds(30));
    }

    /** Ends a member without a word to ZooKeeper. */
    void crash() {
        Member member = others.remove();
        member.connection().get().close();
        member.running().close().accept(Duration.ZERO);
    }

    /** Cuts the veteran off until it has lost its leases. */
    void isolateVeteran() {
        veteransLink.cut();
        Waits.until(() -> assertThat(veteran.status().get().isHealthy()).isFalse());
        veteransLink.dropConnections();
        veteransLink.restore();
        Waits.until(() -> assertThat(veteran.status().get().isHealthy()).isTrue());
    }

    @Override
    public void close() {
        while (!others.isEmpty()) {
            leave();
        }
        veteran.close().accept(Duration.ofSeconds(30));
        veteransLink.close();
    }
}
