package dev.leasehold.cli;

import dev.leasehold.admin.Admin;
import dev.leasehold.admin.AgentDescription;
import dev.leasehold.admin.GroupDescription;
import dev.leasehold.admin.GroupSummary;
import dev.leasehold.admin.PartitionDescription;
import dev.leasehold.core.model.Limits;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "describe", description = "Show a group's agents, who owns each partition, and why.")
final class GroupDescribe extends AdminCommand {
    @Parameters(paramLabel = "GROUP", description = "The group's name.")
    String group;

    @Override
    void run(Admin admin) {
        GroupDescription description = admin.describe(group);
        out.print(description, () -> {
            out.line(headline(description.summarize()));
            if (!description.agents().isEmpty()) {
                out.line("");
                out.table(agents(description.agents()));
            }
            out.line("");
            out.table(partitions(description.partitions()));
        });
    }

    static String headline(GroupSummary group) {
        return group.name() + " is " + group.state() + ": " + group.agents()
                + (group.agents() == 1 ? " agent, " : " agents, ") + group.owned() + " of " + group.partitions()
                + " partitions owned";
    }

    static Table<AgentDescription> agents(List<AgentDescription> agents) {
        return Table.of(agents)
                .column("AGENT", AgentDescription::id)
                .column("STATE", AgentDescription::state)
                .column("OWNED", AgentDescription::owned)
                .column("PLANNED", AgentDescription::planned)
                .column("WEIGHT", AgentDescription::weight)
                .column("TIER", AgentDescription::tier)
                .columnIfAny("MAX", agent -> agent.maxPartitions() < Limits.PARTITIONS ? agent.maxPartitions() : null)
                .column("RENEWED", agent -> Durations.format(Duration.ofMillis(agent.renewedMillisAgo())) + " ago")
                .columnIfAny("REVISION", AgentDescription::revision)
                .columnIfAny("ADDRESS", AgentDescription::address);
    }

    private static Table<PartitionDescription> partitions(List<PartitionDescription> partitions) {
        return Table.of(partitions)
                .column("PARTITION", PartitionDescription::partition)
                .columnIfAny("NAME", PartitionDescription::name)
                .column("OWNER", PartitionDescription::owner)
                .column("TARGET", PartitionDescription::target)
                .column("TOKEN", PartitionDescription::fencingToken)
                .column("CHECKPOINT", PartitionDescription::checkpoint)
                .columnIfAny("LAG", PartitionDescription::lagEvents)
                .columnIfAny("BEHIND", GroupDescribe::behind)
                .columnIfAny("STALLED", partition -> partition.stalled() ? "yes" : null)
                .column("REASON", PartitionDescription::reason)
                .columnIfAny("ERROR", PartitionDescription::error);
    }

    private static @Nullable String behind(PartitionDescription partition) {
        Double seconds = partition.lagSeconds();
        return seconds == null ? null : Durations.format(Duration.ofMillis(Math.round(seconds * 1000)));
    }
}
