package dev.leasehold.bench.soak;

import static com.google.common.base.Preconditions.checkState;
import static dev.leasehold.bench.suite.Numbers.exact;
import static dev.leasehold.bench.suite.Numbers.rounded;

import dev.leasehold.admin.Admin;
import dev.leasehold.bench.report.Markdown;
import dev.leasehold.bench.suite.Options;
import dev.leasehold.bench.suite.Results;
import dev.leasehold.bench.suite.Suite;
import dev.leasehold.bench.suite.Verdict;
import dev.leasehold.it.support.Cli;
import dev.leasehold.it.support.Http;
import dev.leasehold.it.support.PostgresServer;
import dev.leasehold.it.support.RedisServer;
import dev.leasehold.it.support.Relay;
import dev.leasehold.it.support.ZooKeeperServer;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** ZooKeeper, Redis, PostgreSQL and the service run as processes of their own; the agents and clients in this one. */
public final class SoakSuite implements Suite {
    private static final double MOST_GROWTH = 0.10;

    /** Light on the processor, and with a full collection that leaves nothing dead or merely cached behind. */
    private static final List<String> JVM = List.of(
            "-XX:TieredStopAtLevel=1",
            "-XX:+UseSerialGC",
            "-Xms128m",
            "-Xmx256m",
            "-XX:MarkSweepDeadRatio=0",
            "-XX:-UseDynamicNumberOfCompilerThreads",
            "-XX:+ExitOnOutOfMemoryError");

    private final ScheduledExecutorService timer = Executors.newScheduledThreadPool(6);
    private final List<Future<?>> background = new ArrayList<>();
    private List<Flow> flows;
    private Churn churn;
    private Audience audience;
    private Gauges gauges;

    @Override
    public String name() {
        return "soak";
    }

    @Override
    public List<String> jvmFlags() {
        return Stream.concat(JVM.stream(), Options.JVM.stream().filter(flag -> flag.startsWith("-Dslf4j")))
                .toList();
    }

    @Override
    public Duration limit(Options options) {
        return length(options).plus(warmUp(options)).plusMinutes(15);
    }

    private static Duration length(Options options) {
        return options.timePerCase().orElse(Duration.ofMinutes(30));
    }

    private static Duration warmUp(Options options) {
        return options.warmUp().orElse(length(options).dividedBy(15));
    }

    @Override
    public void measure(String part, Options options, Results results) throws Exception {
        try (ZooKeeperServer zooKeeper = ZooKeeperServer.standalone(List.of("4lw.commands.whitelist=mntr"), JVM);
                RedisServer redis = new RedisServer();
                PostgresServer postgres = new PostgresServer("fsync=off");
                Relay link = new Relay(zooKeeper.address());
                Cli service = Cli.start(
                        JVM, Map.of("LEASEHOLD_LOG", "warn"), "server", "--port", "0", "--connect", link.address());
                Flow onRedis = new Flow(redis.uri(), "redis");
                Flow onPostgres = new Flow(postgres.uri(), "postgresql");
                Crew workers = Crew.ofWorkers(zooKeeper.address(), "workers", 37);
                Crew redisCrew = Crew.ofProcessors(zooKeeper.address(), onRedis);
                Crew postgresCrew = Crew.ofProcessors(zooKeeper.address(), onPostgres)) {
            URI uri = URI.create(service.awaitOutput("(http://\\S+)"));
            List<Crew> crews = List.of(workers, redisCrew, postgresCrew);
            flows = List.of(onRedis, onPostgres);
            gauges = new Gauges(service.process().toHandle(), zooKeeper);
            churn = new Churn(crews, new Http(uri), link, length(options).dividedBy(3_600));
            churn.settle();
            try (Admin admin = Admin.connect(zooKeeper.address())) {
                churn.fillHistories(admin);
            }
            audience = new Audience(uri, crews.stream().map(crew -> crew.group).toList());
            try {
                flows.forEach(flow -> repeat(flow::send, 500));
                repeat(audience::poll, 300);
                repeat(audience::glance, 5_000);
                repeat(() -> audience.follow("/api/v1/events"), 1_000);
                repeat(() -> audience.follow("/api/v1/groups/redis/events"), 1_000);
                List<Map<String, Double>> samples = soak(options);
                background.forEach(task -> task.cancel(false));
                flows.forEach(Flow::awaitHandled);
                report(samples, options, results);
            } finally {
                timer.shutdownNow();
                service.errors().forEach(System.err::println);
            }
        }
    }

    private void repeat(Runnable task, long pauseMillis) {
        background.add(timer.scheduleWithFixedDelay(task, 0, pauseMillis, TimeUnit.MILLISECONDS));
    }

    /** The samples after the warm-up, halfway and at the end. */
    private List<Map<String, Double>> soak(Options options) throws Exception {
        Path heaps = Files.createDirectories(options.output().resolve("soak-heaps"));
        Instant warm = Instant.now().plus(warmUp(options));
        for (int crew = 0; crew < 3; crew++) {
            round();
        }
        List<Map<String, Double>> samples = new ArrayList<>();
        for (int halves = 0; halves <= 2; halves++) {
            Instant due = warm.plus(length(options).multipliedBy(halves).dividedBy(2));
            while (Instant.now().isBefore(due)) {
                round();
            }
            samples.add(sample(heaps.resolve(halves + "-").toString()));
            System.out.println("  " + samples.get(halves));
        }
        return samples;
    }

    /** A leak raises the floor, while a request in flight or a pool's spare thread comes and goes. */
    private Map<String, Double> sample(String heapFiles) throws Exception {
        Map<String, Double> least = new LinkedHashMap<>();
        for (int reading = 0; reading < 3; reading++) {
            round();
            churn.settle();
            flows.forEach(Flow::awaitHandled);
            audience.withOpenStreams(2, () -> gauges.read(heapFiles))
                    .forEach((name, value) -> least.merge(name, value, Math::min));
        }
        return least;
    }

    private void round() throws Exception {
        churn.round();
        flows.forEach(Flow::assertInOrder);
        for (Future<?> task : background) {
            if (task.isDone()) {
                task.get(); // A repeated task ends only by failing.
            }
        }
    }

    private void report(List<Map<String, Double>> samples, Options options, Results results) throws Exception {
        Map<String, Double> growth = new LinkedHashMap<>();
        samples.get(0).forEach((name, first) -> growth.put(name, samples.get(2).get(name) / first - 1));
        Markdown page = new Markdown("Soak");
        page.paragraph("%s minutes after the warm-up. In all there were %s. The service answered %s."
                .formatted(rounded(length(options).toSeconds() / 60.0), churn, audience));
        page.table(
                "Growth",
                List.of("Measure", "After warm-up", "Halfway", "At the end", "Growth"),
                growth.keySet().stream().map(name -> {
                    List<String> row = new ArrayList<>(List.of(name));
                    samples.forEach(sample -> row.add(exact(Math.round(sample.get(name) * 10) / 10.0)));
                    row.add(percent(growth.get(name)));
                    return row;
                }));
        page.table(
                "Events, none lost or out of order",
                List.of("Source", "Sent", "Delivered again", "Trimmed"),
                flows.stream()
                        .map(flow -> Stream.concat(
                                        Stream.of(flow.name()),
                                        flow.counts().stream().map(count -> exact(count)))
                                .toList()));
        Files.writeString(options.output().resolve("soak.md"), page.toString());
        System.out.println(page);

        var worst = growth.entrySet().stream().max(Map.Entry.comparingByValue()).orElseThrow();
        String measured = worst.getKey() + " " + percent(worst.getValue());
        results.add(new Verdict("Nothing grows by 10% in the soak", measured, worst.getValue() < MOST_GROWTH));
        checkState(worst.getValue() < MOST_GROWTH, "something leaks: %s", measured);
        flows.forEach(flow -> checkState(flow.trimmed() > 0, "%s was never trimmed; run longer", flow.name()));
    }

    private static String percent(double share) {
        return "%+.1f%%".formatted(100 * share);
    }
}
