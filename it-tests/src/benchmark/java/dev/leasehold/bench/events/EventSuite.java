package dev.leasehold.bench.events;

import com.google.common.math.Quantiles;
import dev.leasehold.bench.suite.Figure;
import dev.leasehold.bench.suite.Numbers;
import dev.leasehold.bench.suite.Options;
import dev.leasehold.bench.suite.Results;
import dev.leasehold.bench.suite.Suite;
import dev.leasehold.bench.suite.Verdict;
import dev.leasehold.events.EventHandler;
import dev.leasehold.events.EventProcessor;
import dev.leasehold.events.Router;
import dev.leasehold.it.support.Programs;
import dev.leasehold.it.support.ZooKeeperEnsemble;
import dev.leasehold.source.NewEvent;
import dev.leasehold.source.Source;
import dev.leasehold.source.Sources;
import dev.leasehold.source.postgres.PostgresOutbox;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;

/** One source's figures; docs/benchmarks-events.md gives the method. */
public final class EventSuite implements Suite {
    public static final Suite KAFKA = new EventSuite("kafka", KafkaRival::new);
    public static final Suite REDIS = new EventSuite("redis", RedisRival::new);
    public static final Suite POSTGRESQL = new EventSuite("postgresql", PostgresRival::new);

    private static final int LATENCY_EVENTS = 2_000;
    private static final Duration LATENCY_SPACING = Duration.ofMillis(2);

    private final String store;
    private final Supplier<Rival> rivals;

    private EventSuite(String store, Supplier<Rival> rivals) {
        this.store = store;
        this.rivals = rivals;
    }

    @Override
    public String name() {
        return "events-" + store;
    }

    @Override
    public void measure(String part, Options options, Results results) throws Exception {
        try (ZooKeeperEnsemble zooKeeper = ZooKeeperEnsemble.start(1, Options.JVM, Duration.ZERO);
                Rival rival = rivals.get()) {
            throughput(zooKeeper.connectString(), rival, options.quick() ? 3 : 7, results);
            latency(zooKeeper.connectString(), rival, results);
            if (rival instanceof KafkaRival) {
                smallHeap(zooKeeper.connectString(), rival, results);
            }
        }
    }

    static EventProcessor processor(String zooKeeper, Source source, EventHandler handler) {
        return EventProcessor.builder()
                .connect(zooKeeper)
                .group("g-" + UUID.randomUUID())
                .source(source)
                .batchSize(Backlog.BATCH)
                .onEvent(handler)
                .build();
    }

    /** The two take turns, and the first round only warms up. */
    private void throughput(String zooKeeper, Rival rival, int rounds, Results results) throws Exception {
        List<Double> ours = new ArrayList<>();
        List<Double> theirs = new ArrayList<>();
        boolean fresh = rival.needsFreshBacklog();
        for (int round = 0; round <= rounds; round++) {
            try (Source source = Sources.open(rival.uri(), "backlog-" + (fresh ? round : 0))) {
                if (fresh || round == 0) {
                    Backlog.fill(source, rival.backlog(), 16_000);
                }
                Tally tally = new Tally(rival.backlog());
                try (EventProcessor processor = processor(
                        zooKeeper, source, (event, partition) -> tally.count(event.partition(), event.value()))) {
                    processor.start();
                    tally.await();
                }
                double rivals = rival.consume(source.stream(), rival.backlog()).eventsPerSecond(fresh);
                System.out.printf("  round %d: %.0f and %.0f events/s%n", round, tally.eventsPerSecond(fresh), rivals);
                if (round > 0) {
                    ours.add(tally.eventsPerSecond(fresh));
                    theirs.add(rivals);
                }
            }
        }
        double ratio = Quantiles.median().compute(ours) / Quantiles.median().compute(theirs);
        results.add(figure("Leasehold", Quantiles.median().compute(ours), "events/s"));
        results.add(figure(rival.loopName(), Quantiles.median().compute(theirs), "events/s"));
        results.add(new Verdict(
                "events on " + store + ": at least " + rival.targetRatio() + "x " + rival.loopName(),
                Numbers.rounded(ratio) + "x",
                ratio >= rival.targetRatio()));
    }

    private void latency(String zooKeeper, Rival rival, Results results) throws Exception {
        BlockingQueue<Long> deliveries = new LinkedBlockingQueue<>();
        List<Long> delivered = new ArrayList<>();
        List<Long> appended = new ArrayList<>();
        try (Source source = Sources.open(rival.uri(), "live");
                Source bulk = Sources.open(rival.uri(), "bulk");
                EventProcessor processor = processor(
                        zooKeeper,
                        source,
                        (event, partition) -> deliveries.add(System.nanoTime()
                                - ByteBuffer.wrap(event.value()).getLong()))) {
            source.create(Tally.PARTITIONS);
            processor.start();
            Router router = new Router(source);
            for (int i = 0; i < 2 * LATENCY_EVENTS; i++) {
                long began = System.nanoTime();
                router.send(NewEvent.of(
                        "c-" + i,
                        ByteBuffer.allocate(Backlog.VALUE_BYTES).putLong(began).array()));
                appended.add(System.nanoTime() - began);
                LockSupport.parkNanos(began + LATENCY_SPACING.toNanos() - System.nanoTime());
            }
            while (delivered.size() < appended.size()) {
                delivered.add(deliveries.take());
            }
            results.add(figure("append of one event, median", percentile(appended, 50) / 1e3, "µs"));
            results.add(figure("append in batches of 496, per event", Backlog.fill(bulk, 99_200, 496), "µs"));
            results.add(figure("from send to handler, median", percentile(delivered, 50) / 1e6, "ms"));
            results.add(figure("from send to handler, p99", percentile(delivered, 99) / 1e6, "ms"));
            if (rival instanceof PostgresRival postgres) {
                double[] micros = postgres.appendAndInsertMicros((PostgresOutbox) bulk);
                results.add(figure("append within a transaction", micros[0], "µs"));
                results.add(figure("plain insert within a transaction", micros[1], "µs"));
            }
        }
    }

    /** Of the second half; the first warms up. */
    private static double percentile(List<Long> samples, int percent) {
        return Quantiles.percentiles().index(percent).compute(samples.subList(LATENCY_EVENTS, samples.size()));
    }

    private static void smallHeap(String zooKeeper, Rival rival, Results results) throws Exception {
        List<String> flags = new ArrayList<>(Options.JVM);
        flags.addAll(List.of("-Xms256m", "-Xmx256m", "-XX:+ExitOnOutOfMemoryError"));
        int exit = new ProcessBuilder(Programs.java(
                        flags, SmallHeapRun.class, zooKeeper, rival.uri(), "backlog-0", "" + rival.backlog()))
                .inheritIO()
                .start()
                .waitFor();
        results.add(new Verdict(
                "ten million events through a 256 MB heap", exit == 0 ? "all handled" : "failed", exit == 0));
    }

    private Figure figure(String label, double value, String unit) {
        return new Figure("Events on " + store, label, value, unit);
    }
}
