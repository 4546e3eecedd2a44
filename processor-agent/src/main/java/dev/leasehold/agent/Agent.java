package dev.leasehold.agent;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Comparators;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.leasehold.admin.GroupSpec;
import dev.leasehold.core.model.LeaseholdException;
import dev.leasehold.core.model.Limits;
import dev.leasehold.core.model.Profile;
import dev.leasehold.core.model.Settings;
import dev.leasehold.core.store.Store;
import dev.leasehold.core.strategy.LoadBalancingStrategy;
import dev.leasehold.zookeeper.ZooKeeperOptions;
import java.time.Duration;
import java.util.HexFormat;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * A member of a group, in your process. It takes its share of the group's partitions, hands each {@link Lease} to a
 * {@link Worker} or a {@link LeaseListener}, and renews them until it is closed.
 *
 * <p>An agent has its own ZooKeeper connection and one thread for the protocol, which never runs your code. That thread
 * keeps the JVM alive until the agent is closed. All methods are thread-safe.
 */
public final class Agent implements AutoCloseable {
    private static final Duration START_WAIT = Duration.ofSeconds(5);

    private final AgentSpec spec;
    private final AgentLoop loop;

    private Agent(AgentSpec spec) {
        this.spec = spec;
        loop = new AgentLoop(spec);
    }

    public static Builder builder() {
        return new Builder();
    }

    /**
     * Starts the agent, and waits until it has joined. If that takes more than five seconds, as when ZooKeeper is down,
     * this returns and the agent keeps trying; {@link #status()} tells.
     *
     * @throws LeaseholdException if trying again cannot help: the group does not exist, is full or is in a newer format,
     *     or access is denied
     * @throws IllegalStateException if the agent was started or closed before
     */
    public void start() {
        try {
            Uninterruptibles.getUninterruptibly(startAsync(), START_WAIT);
        } catch (TimeoutException stillTrying) {
            // The agent logs why.
        } catch (ExecutionException e) {
            if (e.getCause() instanceof LeaseholdException cause) {
                throw new LeaseholdException(cause.kind(), cause.getMessage(), cause);
            }
            throw new IllegalStateException("agent " + id() + " could not start", e.getCause());
        }
    }

    /** Starts the agent. The future completes when it has joined or was closed, and fails where {@link #start} throws. */
    public CompletableFuture<Void> startAsync() {
        return loop.start();
    }

    /** Completes when the agent has closed, and fails if it had to stop, as when its group was deleted. */
    public CompletableFuture<Void> whenClosed() {
        return loop.whenClosed();
    }

    public String id() {
        return spec.profile().id();
    }

    public AgentStatus status() {
        return loop.status();
    }

    /** Its counts so far, for the application's own metrics. */
    public AgentMetrics metrics() {
        return loop.metrics();
    }

    /** Closes, giving the work the handoff timeout to end. */
    @Override
    public void close() {
        close(spec.handoffTimeout());
    }

    /**
     * Hands every partition over and leaves the group. Work that has not ended within the timeout loses its lease; work
     * that had lost it already is waited for as long. If ZooKeeper does not answer, this takes up to three seconds
     * longer, and the others evict the agent. Called from a worker or a callback, it returns at once, since that work
     * has to end first.
     */
    public void close(Duration timeout) {
        loop.close(Builder.checkWait("close timeout", timeout));
    }

    /** Collects an agent's settings. A method throws {@link IllegalArgumentException} for an illegal value. */
    public static final class Builder {
        private Store.@Nullable Connector store;
        private @Nullable String group;
        private @Nullable Settings initial;
        private @Nullable String id;
        private @Nullable Worker worker;
        private @Nullable LeaseListener listener;
        private LoadBalancingStrategy strategy = LoadBalancingStrategy.greedy();
        private Duration leaseDuration = Duration.ofSeconds(10);
        private Duration handoffTimeout = Duration.ofSeconds(30);
        private Duration interruptAfter = Duration.ofSeconds(1);
        private int weight = 1;
        private int maxPartitions = Limits.PARTITIONS;
        private int tier;
        private String revision = "";
        private String address = "";

        private Builder() {}

        /** The ZooKeeper ensemble, as {@code host:port[,host:port...]}. */
        public Builder connect(String address) {
            return connect(ZooKeeperOptions.at(address));
        }

        /** The store, as {@link ZooKeeperOptions}. */
        public Builder connect(Store.Connector store) {
            this.store = requireNonNull(store);
            return this;
        }

        public Builder group(String name) {
            group = Limits.checkGroupName(name);
            return this;
        }

        /** Creates the group with so many partitions if it does not exist. An existing group keeps its own count. */
        public Builder initialPartitions(int count) {
            return initialGroup(GroupSpec.numbered(count));
        }

        /** Creates the group like this if it does not exist: with named partitions, say, or a restart grace. */
        public Builder initialGroup(GroupSpec spec) {
            initial = spec.toSettings();
            return this;
        }

        /** The name that shares are planned for; random by default. With a stable id, a restart can inherit its share. */
        public Builder id(String id) {
            this.id = Limits.checkAgentId(id);
            return this;
        }

        /** How long leases outlive the last renewal, and so how long failover takes: 10 s by default, 500 ms at least. */
        public Builder leaseDuration(Duration duration) {
            leaseDuration = Limits.checkLeaseDuration(duration);
            return this;
        }

        /** How long work may take to end in a planned move before it loses its lease: 30 s by default. */
        public Builder handoffTimeout(Duration timeout) {
            handoffTimeout = checkWait("handoff timeout", timeout);
            return this;
        }

        /** How long a worker has to return by itself in a planned move before it is interrupted: 1 s by default. */
        public Builder interruptAfter(Duration grace) {
            interruptAfter = checkWait("time before an interrupt", grace);
            return this;
        }

        /** How fast the agent takes up its share: {@link LoadBalancingStrategy#greedy()} by default. */
        public Builder strategy(LoadBalancingStrategy strategy) {
            this.strategy = requireNonNull(strategy);
            return this;
        }

        /** Its share in proportion to the others' in its tier: 1 by default, 1,000 at most. */
        public Builder weight(int weight) {
            checkArgument(weight >= 1 && weight <= Limits.WEIGHT, "a weight is from 1 to 1,000, not %s", weight);
            this.weight = weight;
            return this;
        }

        /** The most partitions that it is ever planned to hold. */
        public Builder maxPartitions(int most) {
            checkArgument(most >= 1, "an agent's maximum is at least 1 partition, not %s", most);
            maxPartitions = Math.min(most, Limits.PARTITIONS);
            return this;
        }

        /** Tier 0, the default, works; each higher tier gets only what the lower ones cannot take. */
        public Builder tier(int tier) {
            checkArgument(tier >= 0, "a tier is 0 or more, not %s", tier);
            this.tier = tier;
            return this;
        }

        /** The deployed version. Partitions do not move onto agents whose revision differs from the newest agent's. */
        public Builder revision(String revision) {
            this.revision = Limits.checkRevision(revision);
            return this;
        }

        /** Where your application can be reached, for those who look up a partition's owner. Any text. */
        public Builder address(String address) {
            checkArgument(
                    address.length() <= Limits.ADDRESS_CHARACTERS,
                    "the address has %s characters; the limit is 256",
                    address.length());
            this.address = address;
            return this;
        }

        /** Runs the worker on a thread of its own for each lease. Give either this or a listener. */
        public Builder worker(Worker worker) {
            this.worker = requireNonNull(worker);
            return this;
        }

        /** Tells the listener of each lease. Give either this or a worker. */
        public Builder listener(LeaseListener listener) {
            this.listener = requireNonNull(listener);
            return this;
        }

        /** Builds the agent, without connecting. */
        public Agent build() {
            if (store == null || group == null) {
                throw new IllegalStateException("an agent needs " + (store == null ? "connect(...)" : "group(...)"));
            }
            checkState((worker == null) != (listener == null), "an agent needs either worker(...) or listener(...)");
            String name = id != null
                    ? id
                    : "agent-" + HexFormat.of().toHexDigits(Nonces.next()).substring(4);
            return new Agent(new AgentSpec(
                    store,
                    group,
                    initial,
                    new Profile(name, weight, maxPartitions, tier, revision, strategy.paced()),
                    address,
                    leaseDuration,
                    handoffTimeout,
                    strategy,
                    listener != null
                            ? ListenerWork.of(listener)
                            : WorkerWork.of(requireNonNull(worker), interruptAfter, leaseDuration.multipliedBy(3))));
        }

        private static Duration checkWait(String what, Duration wait) {
            checkArgument(!wait.isNegative(), "the %s is negative", what);
            // Any longer is forever in practice, and would overflow a time in nanoseconds.
            return Comparators.min(wait, Duration.ofDays(365));
        }
    }
}
