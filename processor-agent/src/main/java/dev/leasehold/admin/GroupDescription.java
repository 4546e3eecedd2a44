package dev.leasehold.admin;

import java.util.List;

/**
 * Who owns what in a group, and why.
 *
 * @param epoch the number of the present plan
 * @param settling whether moves for fairness are waiting for the settle delay
 * @param awaited the ids that are gone, and whose shares wait for the restart grace
 * @param agents oldest first
 */
public record GroupDescription(
        String name,
        GroupState state,
        long epoch,
        GroupSettings settings,
        boolean settling,
        List<String> awaited,
        List<AgentDescription> agents,
        List<PartitionDescription> partitions) {

    public GroupSummary summarize() {
        return new GroupSummary(
                name,
                state,
                (int) agents.stream()
                        .filter(agent -> agent.state() != AgentDescription.State.SILENT)
                        .count(),
                partitions.size(),
                (int) partitions.stream()
                        .filter(partition -> partition.owner() != null)
                        .count());
    }
}
