package dev.leasehold.demo;

import dev.leasehold.core.model.LeaseholdException;
import dev.leasehold.core.store.Store;
import dev.leasehold.core.strategy.LoadBalancingStrategy;
import dev.leasehold.events.EventProcessor;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.concurrent.CopyOnWriteArrayList;

/** The demo's agents. Thread-safe. */
public final class Fleet implements AutoCloseable {
    public static final String GROUP = "demo";
    /** Short, so that a crash is over before the visitor loses interest. */
    public static final Duration LEASE = Duration.ofSeconds(4);

    private static final int MOST_AGENTS = 12;

    /** How the agents take up their shares. */
    public enum Strategy {
        GREEDY,
        BALANCED
    }

    /** What the controls have done so far. */
    public record State(String group, List<String> agents, Strategy strategy, boolean jammed) {}

    private record Running(EventProcessor processor, List<Store> connections) {}

    private final Store.Connector store;
    private final Orders orders = new Orders();
    private final NavigableMap<Integer, Running> agents = new TreeMap<>();
    private volatile Strategy strategy = Strategy.GREEDY;
    private int started;

    public Fleet(Store.Connector store) {
        this.store = store;
    }

    public synchronized void add() {
        if (agents.size() == MOST_AGENTS) {
            throw new LeaseholdException(
                    LeaseholdException.Kind.CONFLICT, "the demo runs at most 12 agents; stop one first");
        }
        List<Store> connections = new CopyOnWriteArrayList<>();
        String id = "worker-" + ++started;
        EventProcessor processor = EventProcessor.builder()
                .connect((observer, pause) -> {
                    Store connection = store.connect(observer, pause);
                    connections.add(connection);
                    return connection;
                })
                .group(GROUP)
                .source(orders.source)
                .agent(agent -> agent.id(id).leaseDuration(LEASE).strategy(this::decide))
                .threads(2)
                .batchSize(5)
                .retryPauses(Duration.ofMillis(100), Duration.ofSeconds(1))
                .onEvent(orders::handle)
                .build();
        agents.put(started, new Running(processor, connections));
        processor.start();
    }

    /** Closes the newest agent in order. */
    void stop() {
        take(true).processor().close();
    }

    /** Cuts the oldest agent off from ZooKeeper before ending it, so that it can tell nobody. */
    void crash() {
        Running victim = take(false);
        victim.connections().forEach(Store::close);
        new Thread(() -> victim.processor().close(Duration.ZERO)).start(); // It tries for a while to say goodbye.
    }

    void use(Strategy next) {
        strategy = next;
    }

    void jam(boolean on) {
        orders.jam(on);
    }

    synchronized State state() {
        return new State(
                GROUP,
                agents.values().stream().map(agent -> agent.processor().id()).toList(),
                strategy,
                orders.isJammed());
    }

    @Override
    public synchronized void close() {
        orders.close();
        agents.values().forEach(agent -> agent.processor().close(Duration.ofSeconds(1)));
        agents.clear();
    }

    private synchronized Running take(boolean newest) {
        Map.Entry<Integer, Running> taken = newest ? agents.pollLastEntry() : agents.pollFirstEntry();
        if (taken == null) {
            throw new LeaseholdException(LeaseholdException.Kind.CONFLICT, "the demo has no agent left; add one first");
        }
        return taken.getValue();
    }

    private LoadBalancingStrategy.Decision decide(LoadBalancingStrategy.View view) {
        return (strategy == Strategy.GREEDY
                        ? LoadBalancingStrategy.greedy()
                        : LoadBalancingStrategy.balanced(Duration.ofMillis(800)))
                .decide(view);
    }
}
