package dev.leasehold.bench.soak;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterators;
import dev.leasehold.it.support.Http;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;

/** Those who look at the service: dashboards that stay open or come and go, and scripts that poll. */
final class Audience {
    private static final List<String> ROUTES =
            List.of("", "/agents", "/partitions?condition=lagging", "/lag", "/history", "/history?limit=1000");

    // Apart, so that the number of pooled connections is the same at every reading.
    private final HttpClient poller = client();
    private final HttpClient follower = client();

    private final URI service;
    private final Iterator<String> polls;
    private final Iterator<String> glances;
    private final AtomicLong events = new AtomicLong();
    private final AtomicLong answers = new AtomicLong();

    Audience(URI service, List<String> groups) {
        this.service = service;
        List<String> paths = groups.stream().map("/api/v1/groups/"::concat).toList();
        polls = Iterators.cycle(Stream.concat(
                        Stream.of("/metrics", "/api/v1/groups", "/"),
                        paths.stream().flatMap(path -> ROUTES.stream().map(path::concat)))
                .toList());
        glances = Iterators.cycle(paths.stream().map(path -> path + "/events").toList());
    }

    /** Follows an event stream for as long as it lasts. */
    void follow(String path) {
        read(path, Long.MAX_VALUE);
    }

    /** Opens a group's event stream, and drops the connection after the first event. */
    synchronized void glance() {
        read(glances.next(), 1);
    }

    void poll() {
        String path = polls.next();
        Waits.until(
                () -> assertThat(get(poller, path, BodyHandlers.discarding()).statusCode())
                        .isEqualTo(200));
        answers.incrementAndGet();
    }

    /** Takes a reading while only so many streams are open: the service notices a dropped one by writing to it. */
    synchronized <T> T withOpenStreams(int streams, Callable<T> reading) throws Exception {
        Waits.until(() -> assertThat(new Http(service).get("/metrics").body())
                .contains("leasehold_open_streams " + streams + ".0"));
        return reading.call();
    }

    private void read(String path, long most) {
        try (Stream<String> lines = get(follower, path, BodyHandlers.ofLines()).body()) {
            lines.filter(line -> line.startsWith("data: ")).limit(most).forEach(line -> events.incrementAndGet());
        }
    }

    private <T> HttpResponse<T> get(HttpClient client, String path, HttpResponse.BodyHandler<T> body) {
        return client.sendAsync(HttpRequest.newBuilder(service.resolve(path)).build(), body)
                .join();
    }

    private static HttpClient client() {
        return HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    }

    @Override
    public String toString() {
        return "%,d polls and sent %,d server-sent events".formatted(answers.get(), events.get());
    }
}
