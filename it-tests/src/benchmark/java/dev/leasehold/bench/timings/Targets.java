package dev.leasehold.bench.timings;

import static dev.leasehold.bench.suite.Numbers.rounded;
import static dev.leasehold.bench.suite.Numbers.time;

import com.google.common.math.Quantiles;
import dev.leasehold.admin.Operation;
import dev.leasehold.bench.suite.Verdict;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;

/** The service's targets, on a running group of about 10,000 partitions. */
record Targets(Stage stage, Fleet fleet) {
    private static final int CLIENTS = 20;
    private static final int SECONDS = 3;

    Verdict document(String encoding, int warmUpSeconds) throws Exception {
        Load load = new Load(stage.uri.resolve(fleet.path()), encoding);
        load.millis(CLIENTS, Duration.ofSeconds(warmUpSeconds));
        List<Double> millis = load.millis(CLIENTS, Duration.ofSeconds(SECONDS));
        double p99 = Quantiles.percentiles().index(99).compute(millis);
        return new Verdict(
                "The group's document to 20 clients, %s: p99 under 50 ms"
                        .formatted(encoding.equals("gzip") ? "gzip" : "uncompressed"),
                "median %s, p99 %s, %s per second"
                        .formatted(
                                time(Quantiles.median().compute(millis)),
                                time(p99),
                                rounded((double) millis.size() / SECONDS)),
                p99 < 50);
    }

    Verdict firstPaint() {
        return within(
                1_000,
                "The map is painted within 1 s",
                Stream.generate(() -> stage.page.firstPaintMillis(fleet.group))
                        .limit(5)
                        .toList());
    }

    /** The group's page must be open. */
    Verdict moves() {
        List<Double> millis = new ArrayList<>();
        for (int i = 1; i <= 15; i++) {
            String partition = String.valueOf(i * 641);
            stage.page.watch(fleet.group, partition);
            String target =
                    stage.admin.group(fleet.group).apply(Operation.release(partition), "benchmark").moves().stream()
                            .filter(move -> String.valueOf(move.partition()).equals(partition))
                            .findFirst()
                            .orElseThrow()
                            .to();
            long paintedAt = stage.page.awaitOwner(target);
            millis.add((double) (paintedAt - fleet.acquiredAtMillis.get(partition)));
        }
        return within(200, "A move reaches the browser within 200 ms", millis);
    }

    private static Verdict within(int limitMillis, String target, List<Double> millis) {
        return new Verdict(
                target,
                "median %s, slowest of %d %s"
                        .formatted(
                                time(Quantiles.median().compute(millis)), millis.size(), time(Collections.max(millis))),
                Collections.max(millis) < limitMillis);
    }
}
