package dev.leasehold.agent;

import dev.leasehold.core.model.Limits;
import java.util.List;
import java.util.function.ToLongFunction;

/**
 * An agent's counts at one moment, for the application's own metrics. All but {@code leases} only grow.
 *
 * @param healthy whether it is a renewing member of its group
 * @param leases how many valid leases it holds
 * @param acquired leases that began
 * @param released leases that were asked to end in a planned way
 * @param lost leases that ended while their work might still be running, as in a lapse or a handoff timeout
 * @param checkpoints checkpoints that were stored
 * @param disconnections times that its connection to ZooKeeper broke
 * @param problems failures of its work, its strategy or its store
 */
public record AgentMetrics(
        String group,
        String agent,
        boolean healthy,
        int leases,
        long acquired,
        long released,
        long lost,
        long checkpoints,
        long disconnections,
        long problems) {

    private record Series(String name, String help, ToLongFunction<AgentMetrics> value) {}

    private static final List<Series> SERIES = List.of(
            new Series("healthy", "1 while the agent is a renewing member.", metrics -> metrics.healthy ? 1 : 0),
            new Series("leases", "Valid leases that it holds.", AgentMetrics::leases),
            new Series("leases_acquired_total", "Leases that began.", AgentMetrics::acquired),
            new Series(
                    "leases_released_total", "Leases that were asked to end in a planned way.", AgentMetrics::released),
            new Series("leases_lost_total", "Leases that ended in an unplanned way.", AgentMetrics::lost),
            new Series("checkpoints_total", "Checkpoints that were stored.", AgentMetrics::checkpoints),
            new Series("disconnections_total", "Broken connections to ZooKeeper.", AgentMetrics::disconnections),
            new Series("problems_total", "Failures of its work, strategy or store.", AgentMetrics::problems));

    public AgentMetrics {
        // Legal names need no escaping in a label.
        Limits.checkGroupName(group);
        Limits.checkAgentId(agent);
    }

    /** The series {@code leasehold_agent_*} of these agents in Prometheus's text format, to add to a metrics page. */
    public static String toPrometheus(AgentMetrics... agents) {
        StringBuilder text = new StringBuilder();
        for (Series series : SERIES) {
            String name = "leasehold_agent_" + series.name();
            text.append("# HELP %1$s %2$s\n# TYPE %1$s %3$s\n"
                    .formatted(name, series.help(), name.endsWith("_total") ? "counter" : "gauge"));
            for (AgentMetrics each : agents) {
                text.append("%s{group=\"%s\",agent=\"%s\"} %s\n"
                        .formatted(name, each.group, each.agent, series.value().applyAsLong(each)));
            }
        }
        return text.toString();
    }
}
