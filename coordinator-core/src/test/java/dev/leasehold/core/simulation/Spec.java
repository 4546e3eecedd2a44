package dev.leasehold.core.simulation;

import static dev.leasehold.core.simulation.Timeline.seconds;

import dev.leasehold.core.model.Limits;
import dev.leasehold.core.model.Profile;
import dev.leasehold.core.protocol.AgentConfig;
import dev.leasehold.core.strategy.LoadBalancingStrategy;
import java.time.Duration;
import java.util.function.LongSupplier;

/** What an agent is started with. The defaults are the product's. */
final class Spec {
    final String id;
    int weight = 1;
    int maxPartitions = Limits.PARTITIONS;
    int tier;
    String revision = "";
    LoadBalancingStrategy strategy = LoadBalancingStrategy.greedy();
    long lease = seconds(10);
    long handoffTimeout = seconds(30);
    double clockRate = 1;
    long clockOrigin;
    boolean onFollower;

    /** How long each piece of work takes to end once it is told to. */
    LongSupplier windDown = () -> 0;

    /** The time between checkpoints, or 0 for work that stores none. */
    long checkpointInterval;

    /** The chance, at each checkpoint, that the work gives its partition up. */
    double releaseChance;

    Spec(String id) {
        this.id = id;
    }

    AgentConfig toConfig(long nonce) {
        Profile profile = new Profile(id, weight, maxPartitions, tier, revision, strategy.paced());
        return new AgentConfig(profile, "", Duration.ofNanos(lease), Duration.ofNanos(handoffTimeout), 0, nonce);
    }
}
