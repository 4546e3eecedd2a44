package dev.leasehold.bench.timings;

import static com.google.common.base.Preconditions.checkState;

import dev.leasehold.admin.Admin;
import dev.leasehold.bench.suite.Options;
import dev.leasehold.it.support.Browser;
import dev.leasehold.it.support.Cli;
import dev.leasehold.it.support.Http;
import dev.leasehold.it.support.ZooKeeperEnsemble;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** ZooKeeper, the service with a heap of 512 MB, and Chromium, each in a process of its own. */
final class Stage implements AutoCloseable {
    static final String GROUPS = "/api/v1/groups";
    private static final List<String> SERVICE_JVM = List.of("-Xmx512m", "-XX:+ExitOnOutOfMemoryError");

    final ZooKeeperEnsemble ensemble = ZooKeeperEnsemble.start(1, Options.JVM, Duration.ZERO);
    final String zooKeeper = ensemble.connectString();
    final Admin admin = Admin.connect(zooKeeper);
    final Cli service =
            Cli.start(SERVICE_JVM, Map.of("LEASEHOLD_LOG", "warn"), "server", "--port", "0", "--connect", zooKeeper);
    private final Browser browser = new Browser();
    final URI uri = URI.create(service.awaitOutput("(http://\\S+)"));
    final Http http = new Http(uri);
    final Page page = new Page(browser, uri);

    /** Reads the answer to its last byte, and does not parse it. */
    void get(String path) throws IOException {
        HttpURLConnection connection =
                (HttpURLConnection) uri.resolve(path).toURL().openConnection();
        connection.setRequestProperty("Accept", "*/*");
        try (InputStream body = connection.getInputStream()) {
            body.transferTo(OutputStream.nullOutputStream());
        }
    }

    void send(String method, String path, String body) {
        Http.Answer answer = http.send(method, path, body.replace('\'', '"'));
        checkState(answer.status() < 300, "%s %s: %s", method, path, answer.body());
    }

    @Override
    public void close() {
        try (ensemble;
                admin;
                service;
                browser) {
            service.errors().forEach(System.err::println);
        }
    }
}
