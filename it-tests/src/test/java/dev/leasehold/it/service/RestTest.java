package dev.leasehold.it.service;

import static dev.leasehold.it.service.Site.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.leasehold.it.support.Cli;
import dev.leasehold.it.support.Http;
import dev.leasehold.service.Service;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.net.http.HttpResponse;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class RestTest {
    private static final ObjectMapper JSON = new ObjectMapper();

    @AutoClose
    private static final Site SITE = new Site(config -> config.maxStreams = 3);

    private final Http http = SITE.http;

    @AfterEach
    void stopAgents() {
        SITE.stopAgents();
    }

    @Test
    void theDocumentIsTheCommandLinesPlainOrCompressed() throws IOException {
        SITE.run("same", 600, "a", "b");
        JsonNode cli = Cli.run("group", "describe", "same", "--json", "--connect", SITE.zooKeeper.address())
                .json();
        HttpResponse<InputStream> compressed =
                http.with("Accept-Encoding", "br, gzip;q=0.5").open("/api/v1/groups/same");

        assertThat(timeless(http.get("/api/v1/groups/same").json())).isEqualTo(timeless(cli));
        assertThat(compressed.headers().firstValue("Content-Encoding")).contains("gzip");
        assertThat(timeless(JSON.readTree(new GZIPInputStream(compressed.body()).readAllBytes())))
                .isEqualTo(timeless(cli));
        assertThat(http.get("/api/v1/groups/smae").problem(404)).contains("does not exist", "same");
    }

    @Test
    void instancesAgreeOnAnETagThatChangesOnlyWithTheGroup() throws IOException {
        SITE.run("tagged", 4, "a");
        Http conditional =
                http.with("If-None-Match", http.get("/api/v1/groups/tagged").header("ETag"));
        try (Service second = SITE.anotherService(config -> {})) {
            eventually(() -> assertThat(conditional
                            .get(second.uri() + "api/v1/groups/tagged")
                            .status())
                    .isEqualTo(304));
        }
        assertThat(conditional.get("/api/v1/groups/tagged").status()).isEqualTo(304);
        http.post("/api/v1/groups/tagged/pause", "{'partition': 1}").json();
        assertThat(conditional
                        .get("/api/v1/groups/tagged")
                        .json()
                        .at("/partitions/1/paused")
                        .asBoolean())
                .isTrue();
    }

    @Test
    void partitionsAreFilteredAndPaged() {
        SITE.run("paged", 10, "a", "b");
        List<Integer> owned = new ArrayList<>();
        for (String after = "-1"; !after.equals("null"); ) {
            JsonNode page = http.get("/api/v1/groups/paged/partitions?owner=b&limit=2&after=" + after)
                    .json();
            assertThat(page.get("total").asInt()).isEqualTo(5);
            assertThat(page.get("partitions"))
                    .hasSizeBetween(1, 2)
                    .allMatch(partition -> partition.get("owner").asText().equals("b"));
            page.get("partitions")
                    .forEach(partition -> owned.add(partition.get("partition").asInt()));
            after = page.get("next").asText();
        }
        assertThat(owned).hasSize(5).doesNotHaveDuplicates();

        http.post("/api/v1/groups/paged/pause", "{'partition': 7}").json();
        assertThat(http.get("/api/v1/groups/paged/partitions?condition=paused")
                        .json()
                        .findValuesAsText("partition"))
                .containsExactly("7");
        assertThat(http.get("/api/v1/groups/paged/partitions/7")
                        .json()
                        .get("paused")
                        .asBoolean())
                .isTrue();
        assertThat(http.get("/api/v1/groups/paged/partitions/10").problem(404)).contains("no partition 10");
    }

    @Test
    void everyOrderIsPreviewedWithoutEffectAndThenDoesTheSame() {
        SITE.run("ordered", 6, "pod/a", "pod/b");
        http.post("/api/v1/groups", "{'name': 'tenants', 'named': true}").json();
        for (String order : List.of(
                "ordered/drain {'agent': 'pod/a'}",
                "ordered/undrain {'agent': 'pod/a'}",
                "ordered/pin {'partition': 0, 'agent': 'pod/a'}",
                "ordered/unpin {'partition': 0}",
                "ordered/pause {'partition': 1}",
                "ordered/resume {'partition': 1}",
                "ordered/release {'partition': 2}",
                "ordered/resize {'partitions': 9}",
                "ordered/freeze ",
                "ordered/unfreeze {}",
                "tenants/delays {'restartGraceMillis': 5000}",
                "tenants/add {'names': ['a/b', '日本']}",
                "tenants/remove {'names': ['a/b']}")) {
            String route = order.substring(0, order.indexOf(' '));
            String group = route.substring(0, route.indexOf('/'));
            String body = order.substring(route.length() + 1);
            long epoch = SITE.admin.describe(group).epoch();

            JsonNode preview =
                    http.post("/api/v1/groups/" + route + "?dryRun=true", body).json();
            assertThat(SITE.admin.describe(group).epoch()).as(order).isEqualTo(epoch);

            assertThat(http.post("/api/v1/groups/" + route, body).json().get("moves"))
                    .as(order)
                    .isEqualTo(preview.get("moves"));
            JsonNode latest = http.get("/api/v1/groups/" + group + "/history?limit=1")
                    .json()
                    .get(0);
            assertThat(latest.get("epoch").asLong()).as(order).isEqualTo(epoch + 1);
            assertThat(latest.get("reason")).isEqualTo(preview.get("operation"));
            SITE.settle("ordered", 2);
        }
        assertThat(http.get("/api/v1/groups/tenants").json().get("partitions").findValuesAsText("name"))
                .containsExactly("日本");
    }

    @Test
    void checkpointsAreSetAndGroupsDeletedAndCreatedAgain() {
        assertThat(http.post("/api/v1/groups", "{'name': 'brief', 'partitions': 2}")
                        .header("Location"))
                .endsWith("/api/v1/groups/brief");
        http.post("/api/v1/groups/brief/checkpoints?dryRun=true", "{'to': '1'}").json();
        http.post("/api/v1/groups/brief/checkpoints", "{'partition': 1, 'to': '42'}")
                .json();
        assertThat(http.get("/api/v1/groups/brief").json().findValuesAsText("checkpoint"))
                .containsExactly("null", "42");
        assertThat(http.get("/api/v1/groups/brief/history?partition=1").json().findValuesAsText("actor"))
                .containsOnly("local");
        assertThat(http.post("/api/v1/groups", "{'name': 'brief', 'partitions': 2}")
                        .problem(409))
                .contains("already exists");

        assertThat(http.send("DELETE", "/api/v1/groups/brief", "").status()).isEqualTo(204);
        http.get("/api/v1/groups/brief").problem(404);
        http.post("/api/v1/groups", "{'name': 'brief', 'partitions': 3}").json();
        assertThat(http.get("/api/v1/groups/brief").json().findValuesAsText("checkpoint"))
                .containsExactly("null", "null", "null");
    }

    @Test
    void aSealedGroupIsImportedWithItsCheckpointsAndHigherTokens() {
        SITE.run("leaving", 2);
        http.post("/api/v1/groups/leaving/checkpoints", "{'to': '42'}").json();
        assertThat(http.get("/api/v1/groups/leaving/export")
                        .json()
                        .get("sealed")
                        .asBoolean())
                .isFalse();
        ObjectNode export =
                (ObjectNode) http.post("/api/v1/groups/leaving/seal", "").json();
        assertThat(http.get("/api/v1/groups/leaving")
                        .json()
                        .at("/settings/sealed")
                        .asBoolean())
                .isTrue();

        assertThat(http.post(
                                "/api/v1/groups/arrived/import",
                                export.deepCopy().without("tokenFloor").toString())
                        .problem(400))
                .contains("tokenFloor");
        assertThat(http.post(
                                "/api/v1/groups/arrived/import",
                                export.deepCopy().putNull("drained").toString())
                        .problem(400))
                .contains("a null");
        http.post("/api/v1/groups/arrived/import", export.toString()).json();

        JsonNode arrived = http.get("/api/v1/groups/arrived").json();
        assertThat(arrived.findValuesAsText("checkpoint")).containsExactly("42", "42");
        assertThat(arrived.at("/partitions/0/fencingToken").asLong())
                .isGreaterThan(export.at("/partitions/0/fencingToken").asLong());
    }

    @Test
    void theStreamSendsTheDocumentThenOnlyWhatChangedThenItsEnd() throws IOException {
        SITE.run("followed", 300);
        try (BufferedReader stream = new BufferedReader(new InputStreamReader(
                http.open("/api/v1/groups/followed/events").body(), UTF_8))) {
            assertThat(next(stream, "snapshot").get("partitions")).hasSize(300);
            SITE.admin.group("followed").apply(dev.leasehold.admin.Operation.pause("260"), "test");
            JsonNode change;
            do {
                change = next(stream, "change");
            } while (change.get("partitions").isEmpty());
            assertThat(change.get("partitions").findValuesAsText("partition")).containsExactly("260");

            SITE.admin.deleteGroup("followed");
            assertThat(stream.lines()).contains("event: gone");
        }
    }

    @Test
    void openStreamsAreBoundedAndClosedOnesMakeRoom() throws IOException {
        eventually(() -> assertThat(http.get("/metrics").body()).contains("leasehold_open_streams 0"));
        List<InputStream> open = Stream.generate(
                        () -> http.open("/api/v1/events").body())
                .limit(3)
                .toList();
        assertThat(http.with("Accept-Encoding", "gzip").get("/api/v1/events").problem(429))
                .contains("all 3 streams");
        for (InputStream stream : open) {
            stream.close();
        }
        eventually(() -> assertThat(http.get("/metrics").body()).contains("leasehold_open_streams 0"));
    }

    private static JsonNode next(BufferedReader stream, String event) throws IOException {
        assertThat(stream.readLine()).isEqualTo("event: " + event);
        JsonNode data = JSON.readTree(stream.readLine().substring("data: ".length()));
        assertThat(stream.readLine()).isEmpty();
        return data;
    }

    private static JsonNode timeless(JsonNode group) {
        group.get("agents").forEach(agent -> ((ObjectNode) agent).remove("renewedMillisAgo"));
        return group;
    }
}
