package dev.leasehold.cli;

import dev.leasehold.agent.Agent;
import dev.leasehold.core.model.Limits;
import dev.leasehold.core.strategy.LoadBalancingStrategy;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of a command that runs an agent. */
final class AgentOptions {
    /** The strategies that have a name. */
    enum Strategy {
        GREEDY,
        BALANCED
    }

    @Option(names = "--group", paramLabel = "GROUP", required = true, description = "The group to join.")
    String group;

    @Option(names = "--id", paramLabel = "ID", description = "The agent's id. Default: a random one.")
    @Nullable
    String id;

    @Option(
            names = "--strategy",
            paramLabel = "greedy|balanced",
            defaultValue = "greedy",
            description = "Claim the whole share at once (the default), or one partition per cycle.")
    Strategy strategy;

    @Option(
            names = "--lease",
            paramLabel = "DURATION",
            defaultValue = "10s",
            description = "How long leases outlive the last renewal. Default: 10s.")
    Duration lease;

    @Option(
            names = "--cycle",
            paramLabel = "DURATION",
            defaultValue = "1s",
            description = "The time between a balanced agent's claims. Default: 1s.")
    Duration cycle;

    @Option(names = "--weight", paramLabel = "W", description = "Its share in proportion to the others'. Default: 1.")
    int weight = 1;

    @Option(names = "--max-partitions", paramLabel = "N", description = "The most partitions that it holds.")
    int maxPartitions = Limits.PARTITIONS;

    @Option(
            names = "--tier",
            paramLabel = "T",
            description = "A higher tier gets only what lower ones cannot take. Default: 0.")
    int tier;

    @Option(names = "--revision", paramLabel = "REVISION", description = "The deployed version, for rolling restarts.")
    @Nullable
    String revision;

    @Option(names = "--address", paramLabel = "ADDRESS", description = "Where it can be reached, for owner lookups.")
    String address = "";

    /** A builder with everything but the work. */
    Agent.Builder builder(Connection connection) {
        return applyTo(Agent.builder().connect(connection.options()).group(group));
    }

    /** Sets everything but the connection, the group and the work. */
    Agent.Builder applyTo(Agent.Builder builder) {
        builder.strategy(
                        strategy == Strategy.GREEDY
                                ? LoadBalancingStrategy.greedy()
                                : LoadBalancingStrategy.balanced(cycle))
                .leaseDuration(lease)
                .weight(weight)
                .maxPartitions(maxPartitions)
                .tier(tier)
                .address(address);
        if (id != null) {
            builder.id(id);
        }
        return revision == null ? builder : builder.revision(revision);
    }
}
