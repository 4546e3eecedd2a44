package dev.leasehold.it.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.leasehold.it.support.Cli;
import dev.leasehold.it.support.Http;
import dev.leasehold.it.support.Programs;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DemoProcessTest {
    @Test
    void theDemoServesAFullyOwnedGroupTakesAJoinAndCleansUp(@TempDir Path temporary) {
        List<String> options = new ArrayList<>(Programs.smallJvm(256));
        options.add("-Djava.io.tmpdir=" + temporary);
        try (Cli demo = Cli.start(options, Map.of(), "demo", "--port", "0")) {
            Http http = new Http(URI.create(demo.awaitOutput("(http://127\\.0\\.0\\.1:\\d+/)")));
            JsonNode group = http.get("/api/v1/groups/demo").json();
            assertThat(group.get("state").asText()).isEqualTo("STABLE");
            assertThat(group.get("partitions")).hasSize(24).allMatch(partition -> partition.hasNonNull("owner"));
            assertThat(http.get("/").body()).contains("<title>Leasehold");
            assertThat(http.get("/health/ready").status()).isEqualTo(200);
            assertThat(temporary).isNotEmptyDirectory();

            try (Cli guest =
                    Cli.start(demo.awaitOutput("bin/leasehold (join .*)").split(" "))) {
                assertThat(http.get("/api/v1/groups/demo/wait?agents=4&timeoutSeconds=50")
                                .json()
                                .get("owned")
                                .asInt())
                        .isEqualTo(24);
                guest.terminate().succeeded();
            }

            http.post("/api/v1/demo/settings", "{'jammed': true}").json();
            assertThat(http.post("/api/v1/demo/add", "").json().get("agents")).hasSize(4);
            assertThat(http.post("/api/v1/demo/crash", "").json().get("agents")).hasSize(3);
            await().atMost(Duration.ofMinutes(1)).untilAsserted(() -> {
                assertThat(http.get("/api/v1/groups/demo/history").body()).contains("worker-1 stopped renewing");
                assertThat(http.get("/api/v1/groups/demo/partitions?condition=stalled")
                                .body())
                        .contains("payment service");
            });
            assertThat(http.get("/api/v1/groups/demo/lag").json()).isNotEmpty();

            assertThat(demo.terminate().succeeded().err()).doesNotContain("ERROR", "SEVERE", "\tat ");
            assertThat(temporary).isEmptyDirectory();
        }
    }
}
