package dev.leasehold.cli;

import dev.leasehold.admin.Admin;
import dev.leasehold.admin.AgentDescription;
import dev.leasehold.admin.GroupDescription;
import dev.leasehold.admin.GroupSettings;
import dev.leasehold.admin.GroupSummary;
import dev.leasehold.admin.PartitionDescription;
import dev.leasehold.core.model.Limits;
import java.time.Duration;
import java.util.ArrayList;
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
            remarks(description).forEach(out::line);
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

    /** What holds for the whole group and is not the default. */
    private static List<String> remarks(GroupDescription group) {
        GroupSettings settings = group.settings();
        List<String> remarks = new ArrayList<>();
        if (settings.sealed()) {
            remarks.add("Sealed: it was exported for a move, and cannot be worked here.");
        }
        if (settings.stream() != null) {
            remarks.add("Stream: " + settings.stream());
        }
        if (settings.frozen()) {
            remarks.add("Frozen: moves for fairness are held back.");
        }
        if (!settings.drained().isEmpty()) {
            remarks.add("Drained: " + String.join(", ", settings.drained()));
        }
        if (settings.restartGraceMillis() > 0) {
            remarks.add("Restart grace: " + Durations.exact(Duration.ofMillis(settings.restartGraceMillis()))
                    + (group.awaited().isEmpty() ? "" : ", waiting for " + String.join(", ", group.awaited())));
        }
        if (settings.settleDelayMillis() > 0) {
            remarks.add("Settle delay: " + Durations.exact(Duration.ofMillis(settings.settleDelayMillis()))
                    + (group.settling() ? ", holding moves back now" : ""));
        }
        return remarks;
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
                .columnIfAny("ADDRESS", AgentDescription::address)
                .columnIfAny("IDLE BECAUSE", AgentDescription::idleReason);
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
