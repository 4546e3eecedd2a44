package dev.leasehold.it.support;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.InputStream;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;

/** A client of the service. Immutable. */
public final class Http {
    private static final HttpClient CLIENT =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    private final URI base;
    private final Map<String, String> headers;

    /** What the service answered. */
    public record Answer(int status, java.net.http.HttpHeaders headers, String body) {
        public String header(String name) {
            return headers.firstValue(name).orElse(null);
        }

        /** The body of a success. */
        public JsonNode json() {
            assertThat(status).as("the status, with %s", body).isBetween(200, 299);
            return Cli.parse(body);
        }

        /** The detail of a problem with this status. */
        public String problem(int expected) {
            assertThat(status).as("the status, with %s", body).isEqualTo(expected);
            assertThat(header("Content-Type")).startsWith("application/problem+json");
            assertThat(Cli.parse(body).get("status").asInt()).isEqualTo(expected);
            return Cli.parse(body).get("detail").asText();
        }
    }

    public Http(URI base) {
        this(base, Map.of("Content-Type", "application/json"));
    }

    private Http(URI base, Map<String, String> headers) {
        this.base = base;
        this.headers = headers;
    }

    public Http with(String header, String value) {
        Map<String, String> more = new HashMap<>(headers);
        more.put(header, value);
        return new Http(base, more);
    }

    public Answer get(String path) {
        return send("GET", path, "");
    }

    /** In the body, an apostrophe stands for a quotation mark. */
    public Answer post(String path, String body) {
        return send("POST", path, body.replace('\'', '"'));
    }

    public Answer send(String method, String path, String body) {
        HttpResponse<String> response =
                send(method, path, HttpRequest.BodyPublishers.ofString(body), HttpResponse.BodyHandlers.ofString());
        return new Answer(response.statusCode(), response.headers(), response.body());
    }

    /** Returns once the headers have come. */
    public HttpResponse<InputStream> open(String path) {
        return send("GET", path, HttpRequest.BodyPublishers.noBody(), HttpResponse.BodyHandlers.ofInputStream());
    }

    public <T> HttpResponse<T> send(
            String method, String path, HttpRequest.BodyPublisher body, HttpResponse.BodyHandler<T> handler) {
        HttpRequest.Builder request =
                HttpRequest.newBuilder(base.resolve(path)).method(method, body).timeout(Duration.ofMinutes(1));
        headers.forEach(request::header);
        return CLIENT.sendAsync(request.build(), handler).join();
    }
}
