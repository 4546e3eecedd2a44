package dev.leasehold.bench.service;

import static dev.leasehold.bench.suite.Numbers.time;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.math.Quantiles;
import dev.leasehold.admin.Admin;
import dev.leasehold.admin.Operation;
import dev.leasehold.agent.Agent;
import dev.leasehold.bench.suite.Figure;
import dev.leasehold.bench.suite.Options;
import dev.leasehold.bench.suite.Results;
import dev.leasehold.bench.suite.Suite;
import dev.leasehold.bench.suite.Verdict;
import dev.leasehold.it.support.Browser;
import dev.leasehold.it.support.Cli;
import dev.leasehold.it.support.Http;
import dev.leasehold.it.support.ZooKeeperEnsemble;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** ZooKeeper and the service run in JVMs of their own; the agents and the HTTP clients in this one. */
public final class ServiceSuite implements Suite {
    private static final String TABLE = "The service";
    private static final List<String> SERVICE_JVM = List.of("-Xmx512m", "-XX:+ExitOnOutOfMemoryError");
    private static final int AGENTS = 8;
    private static final int CLIENTS = 20;
    private static final Duration PATIENCE = Duration.ofMinutes(2);

    private final Map<String, Long> acquiredAtMillis = new ConcurrentHashMap<>();
    private final List<Agent> agents = new ArrayList<>();

    @Override
    public String name() {
        return "service";
    }

    @Override
    public List<String> parts(Options options) {
        return Suite.super.parts(options).isEmpty() ? List.of() : List.of("large", "largest");
    }

    @Override
    public void measure(String part, Options options, Results results) throws Exception {
        try (ZooKeeperEnsemble zooKeeper = ZooKeeperEnsemble.start(1, Options.JVM, Duration.ZERO);
                Admin admin = Admin.connect(zooKeeper.connectString());
                Cli service = Cli.start(
                        SERVICE_JVM, Map.of(), "server", "--port", "0", "--connect", zooKeeper.connectString());
                Browser browser = new Browser()) {
            URI uri = URI.create(service.awaitOutput("(http://\\S+)"));
            Page page = new Page(browser, uri);
            try {
                work(zooKeeper, admin, uri, part, part.equals("large") ? 10_000 : 100_000);
                if (part.equals("large")) {
                    document(uri, options.quick() ? 3 : 6, results);
                    firstPaint(page, results);
                    moves(page, admin, options.quick() ? 15 : 40, results);
                } else {
                    largest(page, uri, results);
                }
            } finally {
                agents.forEach(agent -> agent.close(Duration.ZERO));
            }
        }
    }

    private void work(ZooKeeperEnsemble zooKeeper, Admin admin, URI uri, String group, int partitions) {
        admin.createGroup(group, partitions);
        List<CompletableFuture<Void>> joins = new ArrayList<>();
        for (int i = 0; i < AGENTS; i++) {
            Agent agent = Agent.builder()
                    .connect(zooKeeper.connectString())
                    .group(group)
                    .id("worker-" + i)
                    .listener(lease -> acquiredAtMillis.put(lease.name(), System.currentTimeMillis()))
                    .build();
            agents.add(agent);
            joins.add(agent.startAsync());
        }
        joins.forEach(CompletableFuture::join);
        await().atMost(PATIENCE)
                .untilAsserted(() -> new Http(uri)
                        .get("/api/v1/groups/" + group + "/wait?agents=" + AGENTS)
                        .json());
    }

    private static void document(URI uri, int seconds, Results results) throws Exception {
        for (String encoding : List.of("gzip", "identity")) {
            Load load = new Load(uri.resolve("api/v1/groups/large"), encoding);
            load.millis(CLIENTS, Duration.ofSeconds(encoding.equals("gzip") ? 3 * seconds : 1));
            List<Double> millis = load.millis(CLIENTS, Duration.ofSeconds(seconds));
            double p99 = Quantiles.percentiles().index(99).compute(millis);
            String label = "The document of 10,000 partitions, 20 clients, " + encoding;
            results.add(new Figure(TABLE, label + ": rate", millis.size() / (double) seconds, "per second"));
            results.add(new Figure(TABLE, label + ": median", Quantiles.median().compute(millis), "ms"));
            results.add(new Verdict(label + ": p99 under 50 ms", time(p99), p99 < 50));
        }
    }

    private static void firstPaint(Page page, Results results) {
        List<Double> millis =
                Stream.generate(() -> page.firstPaintMillis("large")).limit(7).toList();
        double median = Quantiles.median().compute(millis);
        results.add(new Verdict(
                "The map of 10,000 partitions is painted within 1 s",
                "median %s, slowest %s".formatted(time(median), time(Collections.max(millis))),
                Collections.max(millis) < 1_000));
    }

    private void moves(Page page, Admin admin, int moves, Results results) throws InterruptedException {
        List<Double> millis = new ArrayList<>();
        for (int i = 0; i < moves; i++) {
            String partition = String.valueOf(i * 241);
            page.watch("large", partition);
            String target = admin.group("large").apply(Operation.release(partition), "benchmark").moves().stream()
                    .filter(move -> String.valueOf(move.partition()).equals(partition))
                    .findFirst()
                    .orElseThrow()
                    .to();
            long paintedAt = page.awaitOwner(target);
            millis.add((double) (paintedAt - acquiredAtMillis.get(partition)));
        }
        results.add(new Verdict(
                "A move among 10,000 partitions reaches the browser within 200 ms",
                "median %s, slowest of %d %s"
                        .formatted(time(Quantiles.median().compute(millis)), moves, time(Collections.max(millis))),
                Collections.max(millis) < 200));
    }

    private void largest(Page page, URI uri, Results results) throws Exception {
        Load load = new Load(uri.resolve("api/v1/groups/largest"), "identity");
        int answers = load.millis(CLIENTS, Duration.ofSeconds(2)).size();
        results.add(new Figure(TABLE, "First paint of 100,000 partitions", page.firstPaintMillis("largest"), "ms"));
        agents.remove(agents.size() - 1).close();
        Http http = new Http(uri);
        http.get("/api/v1/groups/largest/wait?timeoutSeconds=50&agents=" + (AGENTS - 1))
                .json();
        long owned = http.get("/api/v1/groups/largest").json().findValues("owner").stream()
                .filter(JsonNode::isTextual)
                .count();
        results.add(new Verdict(
                "A group of 100,000 partitions is served from a 512 MB heap",
                "%d whole documents to 20 clients, then a rebalance with the page open; %,d owned"
                        .formatted(answers, owned),
                owned == 100_000));
    }
}
