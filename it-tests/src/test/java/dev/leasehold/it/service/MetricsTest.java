package dev.leasehold.it.service;

import static dev.leasehold.it.service.Site.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import dev.leasehold.agent.Agent;
import dev.leasehold.agent.AgentMetrics;
import dev.leasehold.core.model.WorkStatus;
import dev.leasehold.it.support.Programs;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MetricsTest {
    private static final Path ALERTS = Path.of("../docs/prometheus/alerts.yml");

    @AutoClose
    private static final Site SITE = new Site();

    private static Agent agent;

    @BeforeAll
    static void work() {
        SITE.admin.createGroup("orders", 4);
        agent = SITE.join("orders", "a", lease -> {
            lease.report(new WorkStatus(10, 1_500, lease.partition() == 0, null));
            lease.checkpoint("1").join();
        });
        eventually(() -> assertThat(agent.metrics().checkpoints()).isEqualTo(4));
        SITE.http.post("/api/v1/groups/orders/pause", "{'partition': 3}").json();
        eventually(() -> assertThat(agent.metrics().leases()).isEqualTo(3));
    }

    @Test
    void theServiceAndTheAgentCountWhatHappened() {
        eventually(() -> assertThat(page().lines())
                .contains(
                        "leasehold_zookeeper_up 1.0",
                        "leasehold_group_state{group=\"orders\",state=\"DEGRADED\"} 1.0",
                        "leasehold_group_owned_partitions{group=\"orders\"} 3.0",
                        "leasehold_group_unowned_partitions{group=\"orders\"} 0.0",
                        "leasehold_group_paused_partitions{group=\"orders\"} 1.0",
                        "leasehold_group_stalled_partitions{group=\"orders\"} 1.0",
                        "leasehold_group_lag_seconds{group=\"orders\"} 1.5",
                        "leasehold_agent_leases{group=\"orders\",agent=\"a\"} 3",
                        "leasehold_agent_leases_acquired_total{group=\"orders\",agent=\"a\"} 4",
                        "leasehold_agent_leases_released_total{group=\"orders\",agent=\"a\"} 1",
                        "leasehold_agent_leases_lost_total{group=\"orders\",agent=\"a\"} 0"));
    }

    @Test
    void theAlertsUseOnlyMetricsThatExistAndTheManualListsThemAll() throws IOException {
        assertThat(names(page())).containsAll(names(Files.readString(ALERTS)));
        assertThat(names(Files.readString(Path.of("../docs/service.md")))).containsAll(names(page()));
    }

    @Test
    void promtoolAcceptsTheMetricsAndTheAlerts(@TempDir Path folder) throws Exception {
        Files.copy(ALERTS, folder.resolve("alerts.yml"));
        Files.copy(MetricsTest.class.getResourceAsStream("alerts-test.yml"), folder.resolve("alerts-test.yml"));
        File page = Files.writeString(folder.resolve("metrics.txt"), page()).toFile();
        for (String arguments : List.of("check metrics", "check rules alerts.yml", "test rules alerts-test.yml")) {
            Process promtool = new ProcessBuilder(
                            Lists.asList(Programs.require("promtool").toString(), arguments.split(" ")))
                    .directory(folder.toFile())
                    .redirectInput(page)
                    .redirectErrorStream(true)
                    .start();
            String said = new String(promtool.getInputStream().readAllBytes(), UTF_8);
            assertThat(promtool.waitFor())
                    .as("promtool %s: %s", arguments, said)
                    .isZero();
        }
    }

    private static String page() {
        return SITE.http.get("/metrics").body() + AgentMetrics.toPrometheus(agent.metrics());
    }

    private static Set<String> names(String text) {
        return Pattern.compile("leasehold_\\w+")
                .matcher(text)
                .results()
                .map(MatchResult::group)
                .collect(Collectors.toSet());
    }
}
