package dev.leasehold.it.service;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.AppenderBase;
import com.fasterxml.jackson.databind.JsonNode;
import dev.leasehold.admin.GroupDescription;
import dev.leasehold.it.support.Http;
import dev.leasehold.service.Service;
import dev.leasehold.service.ServiceConfig;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CopyOnWriteArrayList;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.slf4j.LoggerFactory;

/** The routes come from the service's own OpenAPI document, so a new one is checked without being listed here. */
class AccessTest {
    @AutoClose
    private static final Site SITE = new Site(config -> config.tokens = List.of(Site.READER, Site.OPERATOR));

    private static final Http READER = SITE.http.with("Authorization", "Bearer " + Site.READER.secret());
    private static final Http OPERATOR = SITE.http.with("Authorization", "Bearer " + Site.OPERATOR.secret());

    private record Route(String method, String template, JsonNode description) {
        String path() {
            return template.replaceAll("\\{(group|name)}", "guarded").replace("{number}", "0");
        }

        @Override
        public String toString() {
            return method + " " + template;
        }
    }

    @BeforeAll
    static void createGroup() {
        SITE.run("guarded", 4);
    }

    static List<Route> routes() {
        List<Route> routes = new ArrayList<>();
        READER.get("/openapi.json")
                .json()
                .get("paths")
                .properties()
                .forEach(path -> path.getValue()
                        .properties()
                        .forEach(method -> routes.add(new Route(
                                method.getKey().toUpperCase(Locale.ROOT), path.getKey(), method.getValue()))));
        routes.removeIf(route -> route.template().startsWith("/health/"));
        assertThat(routes).hasSizeGreaterThan(25);
        return routes;
    }

    @ParameterizedTest
    @MethodSource("routes")
    void everyRouteNeedsATokenAndOnlyAnAdminChangesAnything(Route route) {
        assertThat(SITE.http.send(route.method(), route.path(), "").problem(401))
                .contains("Authorization: Bearer");
        assertThat(SITE.http
                        .with("Authorization", "Bearer not-one-of-the-secrets")
                        .send(route.method(), route.path(), "")
                        .problem(401))
                .contains("not known");
        if (!route.method().equals("GET")) {
            assertThat(READER.send(route.method(), route.path(), "{}").problem(403))
                    .contains("can only read");
        }
    }

    @ParameterizedTest
    @MethodSource("routes")
    void everyRouteNamesWhatIsWrongWithItsInputAndChangesNothing(Route route) {
        GroupDescription before = SITE.admin.describe("guarded");
        if (route.template().startsWith("/api/")) {
            assertThat(OPERATOR.send(route.method(), route.path() + "?dryrun=true", "")
                            .problem(400))
                    .contains("no parameter \"dryrun\"");
        }
        for (JsonNode parameter : route.description().path("parameters")) {
            String name = parameter.get("name").asText();
            if (parameter.get("in").asText().equals("query")
                    && (!parameter.at("/schema/type").asText().equals("string")
                            || parameter.get("schema").has("enum"))) {
                assertThat(OPERATOR.send(route.method(), route.path() + "?" + name + "=maybe", "")
                                .problem(400))
                        .contains(name);
            }
        }
        if (route.description().has("requestBody")) {
            assertThat(OPERATOR.send(route.method(), route.path(), "{oops").problem(400))
                    .contains("JSON");
            assertThat(OPERATOR.send(route.method(), route.path(), "[1]").problem(400))
                    .contains("JSON");
            assertThat(OPERATOR.with("Content-Type", "text/plain")
                            .send(route.method(), route.path(), "{}")
                            .problem(415))
                    .contains("application/json");
            OPERATOR.send(route.method(), route.path(), "{\"dryRun\": true}").problem(400);
        } else if (route.path().contains("guarded")) {
            assertThat(OPERATOR.send(route.method(), route.path().replace("guarded", "not%20legal"), "")
                            .problem(400))
                    .contains("illegal group name");
        }
        assertThat(SITE.admin.describe("guarded")).isEqualTo(before);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            POST | /api/v1/groups/guarded/drain  | {}                       | 400 | agent must not be null
            POST | /api/v1/groups/guarded/drain  | ``                       | 400 | body must not be null
            POST | /api/v1/groups/guarded/drain  | {"agent":"a","why":1}    | 400 | unknown field "why"
            POST | /api/v1/groups/guarded/resize | {"partitions":2.5}       | 400 | "partitions"
            POST | /api/v1/groups/guarded/resize | {"partitions":0}         | 400 | 1 to 100,000
            POST | /api/v1/groups/guarded/resize | {"partitions":9999999999} | 400 | out of range
            POST | /api/v1/groups/guarded/add    | {"names":[null]}         | 400 | must not be null
            POST | /api/v1/groups/guarded/delays | {"settleDelayMillis":-1} | 400 | delay
            POST | /api/v1/groups/guarded/pause  | {"partition":9}          | 404 | no partition "9"
            POST | /api/v1/groups/guarded/freeze?dryRun | ``                | 400 | has no value
            POST | /api/v1/groups                | {"name":"x"}             | 400 | either "partitions" or "named"
            GET  | /api/v1/groups/guarded/partitions?limit=0 | ``           | 400 | limit
            GET  | /api/v1/groups/guarded/partitions/one | ``               | 400 | number
            GET  | /api/v1/groups/a%2Fb          | ``                       | 400 | URI
            GET  | /api/v1/nothing               | ``                       | 404 | no such route
            PUT  | /api/v1/groups                | {}                       | 405 | GET
            POST | /tasks/gc                     | ``                       | 404 | no such route
            """)
    void malformedInputIsNamed(String method, String path, String body, int status, String cause) {
        assertThat(OPERATOR.send(method, path, body).problem(status))
                .contains(cause)
                .doesNotContain("dev.leasehold", "Exception");
    }

    @Test
    void bodiesAreBounded() throws IOException {
        String head =
                "POST /api/v1/groups HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\nAuthorization: Bearer "
                        + Site.OPERATOR.secret();
        assertThat(statusOf(SITE.service, head + "\r\nContent-Length: 2000000", "{"))
                .isEqualTo(413);
        assertThat(statusOf(
                        SITE.service,
                        head + "\r\nTransfer-Encoding: chunked",
                        "100001\r\n" + " ".repeat(0x100001) + "\r\n0\r\n\r\n"))
                .isEqualTo(413);
    }

    @Test
    void onlyTheProbesAndThePageAreOpen() {
        assertThat(List.of("/", "/assets/app.js", "/health/live", "/health/ready"))
                .allMatch(path -> SITE.http.get(path).status() == 200);
        assertThat(List.of("/openapi.json", "/metrics", "/nothing", "/assets/../api/v1/groups"))
                .allMatch(path -> SITE.http.get(path).status() == 401);
    }

    @Test
    void aChangeIsRecordedWithWhoMadeIt() {
        List<String> audit = new CopyOnWriteArrayList<>();
        AppenderBase<ILoggingEvent> appender = new AppenderBase<>() {
            @Override
            protected void append(ILoggingEvent event) {
                audit.add(event.getFormattedMessage());
            }
        };
        appender.start();
        ((ch.qos.logback.classic.Logger) LoggerFactory.getLogger("dev.leasehold.audit")).addAppender(appender);

        OPERATOR.post("/api/v1/groups", "{'name':'recorded','partitions':1}").json();
        OPERATOR.post("/api/v1/groups/recorded/freeze", "").json();

        assertThat(READER.get("/api/v1/groups/recorded/history")
                        .json()
                        .at("/0/actor")
                        .asText())
                .isEqualTo("alice");
        assertThat(audit)
                .contains("alice from 127.0.0.1: POST /api/v1/groups {\"name\":\"recorded\",\"partitions\":1} -> 201");
        appender.stop();
    }

    @Test
    void withoutTokensAForeignHostOrOriginIsRefused() throws IOException {
        try (Service open = SITE.anotherService(config -> {})) {
            Http http = new Http(open.uri());
            assertThat(http.with("Origin", "http://127.0.0.1:" + open.uri().getPort())
                            .get("/api/v1/session")
                            .status())
                    .isEqualTo(200);
            for (String origin : List.of("https://elsewhere.example", "null", "http://127.0.0.1:1")) {
                assertThat(http.with("Origin", origin)
                                .post("/api/v1/groups/guarded/freeze", "")
                                .problem(403))
                        .contains("foreign Origin");
            }
            assertThat(statusOf(open, "GET /api/v1/session HTTP/1.1\r\nHost: [::1]:9", ""))
                    .isEqualTo(200);
            assertThat(statusOf(open, "GET /api/v1/session HTTP/1.1\r\nHost: localhost.elsewhere.example", ""))
                    .isEqualTo(403);
        }
    }

    @Test
    void tlsIsServedFromAKeyStore(@TempDir Path folder) throws Exception {
        Path file = folder.resolve("service.p12");
        List<String> keytool = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "keytool").toString(), "-keystore", file.toString()));
        keytool.addAll(List.of(
                "-genkeypair -keyalg EC -storepass changeit -dname CN=localhost -ext san=ip:127.0.0.1".split(" ")));
        assertThat(new ProcessBuilder(keytool).start().waitFor()).isZero();
        TrustManagerFactory trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        trust.init(KeyStore.getInstance(file.toFile(), "changeit".toCharArray()));
        SSLContext tls = SSLContext.getInstance("TLS");
        tls.init(null, trust.getTrustManagers(), null);

        try (Service secure =
                SITE.anotherService(config -> config.tls = new ServiceConfig.Tls(file.toString(), "changeit"))) {
            assertThat(secure.uri()).hasScheme("https");
            HttpRequest probe =
                    HttpRequest.newBuilder(secure.uri().resolve("health/live")).build();
            assertThat(HttpClient.newBuilder()
                            .sslContext(tls)
                            .build()
                            .send(probe, HttpResponse.BodyHandlers.ofString())
                            .body())
                    .contains("live");
        }
    }

    /** By hand, for the headers that the JDK's client will not send. */
    private static int statusOf(Service service, String head, String body) throws IOException {
        try (Socket socket =
                new Socket(InetAddress.getLoopbackAddress(), service.uri().getPort())) {
            socket.getOutputStream().write((head + "\r\n\r\n" + body).getBytes(UTF_8));
            return Integer.parseInt(new String(socket.getInputStream().readNBytes(12), UTF_8).substring(9));
        }
    }
}
