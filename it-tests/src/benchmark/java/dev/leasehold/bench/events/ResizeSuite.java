package dev.leasehold.bench.events;

import static org.awaitility.Awaitility.await;

import com.google.common.math.Quantiles;
import dev.leasehold.bench.suite.Figure;
import dev.leasehold.bench.suite.Numbers;
import dev.leasehold.bench.suite.Options;
import dev.leasehold.bench.suite.Results;
import dev.leasehold.bench.suite.Suite;
import dev.leasehold.bench.suite.Verdict;
import dev.leasehold.events.EventProcessor;
import dev.leasehold.events.Router;
import dev.leasehold.it.support.ZooKeeperEnsemble;
import dev.leasehold.source.NewEvent;
import dev.leasehold.source.Source;
import dev.leasehold.source.Sources;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAccumulator;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** How long a caught-up group pauses when its stream is resized; docs/benchmarks-events.md gives the method. */
public final class ResizeSuite implements Suite {
    private static final int TARGET_MILLIS = 250;
    private static final int KEYS = 200;
    private static final Duration SPACING = Duration.ofMillis(10);

    @Override
    public String name() {
        return "resize";
    }

    @Override
    public void measure(String part, Options options, Results results) throws Exception {
        int resizes = options.quick() ? 4 : 10;
        try (ZooKeeperEnsemble zooKeeper = ZooKeeperEnsemble.start(1, Options.JVM, Duration.ZERO)) {
            for (Supplier<Rival> servers : List.<Supplier<Rival>>of(RedisRival::new, PostgresRival::new)) {
                try (Rival server = servers.get();
                        Source source = Sources.open(server.uri(), "resized")) {
                    source.create(16);
                    new Trial(source).run(zooKeeper.connectString(), resizes, results);
                }
            }
        }
    }

    private static final class Trial {
        private final Source source;
        private final Router router;
        private final LongAccumulator longestNanos = new LongAccumulator(Math::max, 0);

        /** Events that were sent and not yet handled. */
        private final AtomicLong underWay = new AtomicLong();

        Trial(Source source) {
            this.source = source;
            this.router = new Router(source);
        }

        void run(String zooKeeper, int resizes, Results results) {
            try (EventProcessor first = processor(zooKeeper);
                    EventProcessor second = processor(zooKeeper)) {
                first.start();
                second.start();
                longestDelayMillis(400, () -> {});
                double steady = longestDelayMillis(100, () -> {});
                List<Double> pauses = new ArrayList<>();
                for (int i = 0; i < resizes; i++) {
                    int partitions = i % 2 == 0 ? 48 : 16;
                    pauses.add(longestDelayMillis(100, () -> source.resize(partitions)));
                    System.out.printf("  %s, to %d: %.0f ms%n", source.kind(), partitions, pauses.get(i));
                }
                double worst = Collections.max(pauses);
                String topic = "Resizing a stream on " + source.kind();
                results.add(new Figure(topic, "longest delay without a resize", steady, "ms"));
                results.add(
                        new Figure(topic, "pause, median", Quantiles.median().compute(pauses), "ms"));
                results.add(new Figure(topic, "pause, worst", worst, "ms"));
                results.add(new Verdict(
                        "resize on " + source.kind() + ": a caught-up group pauses for under " + TARGET_MILLIS + " ms",
                        Numbers.rounded(worst) + " ms",
                        worst < TARGET_MILLIS));
            }
        }

        private EventProcessor processor(String zooKeeper) {
            return EventProcessor.builder()
                    .connect(zooKeeper)
                    .group(source.kind())
                    .source(source)
                    .onEvent((event, partition) -> {
                        longestNanos.accumulate(System.nanoTime()
                                - ByteBuffer.wrap(event.value()).getLong());
                        underWay.decrementAndGet();
                    })
                    .build();
        }

        /** The longest time from a send to its handler, with the action running beside the sends. */
        private double longestDelayMillis(int sends, Runnable action) {
            longestNanos.reset();
            CompletableFuture<Void> done = CompletableFuture.runAsync(
                    action, CompletableFuture.delayedExecutor(5 * SPACING.toMillis(), TimeUnit.MILLISECONDS));
            for (int i = 0; i < sends || !done.isDone(); i++) {
                long began = System.nanoTime();
                byte[] value =
                        ByteBuffer.allocate(Backlog.VALUE_BYTES).putLong(began).array();
                underWay.addAndGet(KEYS);
                router.send(IntStream.range(0, KEYS)
                        .mapToObj(key -> NewEvent.of("c-" + key, value))
                        .toList());
                LockSupport.parkNanos(began + SPACING.toNanos() - System.nanoTime());
            }
            done.join();
            await().atMost(Duration.ofMinutes(1)).pollInterval(SPACING).until(() -> underWay.get() == 0);
            return longestNanos.get() / 1e6;
        }
    }
}
