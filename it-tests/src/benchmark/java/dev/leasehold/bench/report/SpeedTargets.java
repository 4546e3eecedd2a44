package dev.leasehold.bench.report;

import static dev.leasehold.bench.suite.Numbers.rounded;

import dev.leasehold.bench.contender.Contender;
import dev.leasehold.bench.contender.Contender.Product;
import dev.leasehold.bench.rebalance.Outcome;
import dev.leasehold.bench.rebalance.Outcome.Status;
import dev.leasehold.bench.rebalance.Scenario;
import dev.leasehold.bench.rebalance.Schedule;
import dev.leasehold.bench.suite.Verdict;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Leasehold at its defaults against the peers at whichever settings did best in each case. */
record SpeedTargets(Measurements measured) {
    List<Verdict> verdicts() {
        return Stream.concat(ours().flatMap(this::againstAll), ours().flatMap(this::againstHelix))
                .toList();
    }

    private Stream<Outcome> ours() {
        return Schedule.SHARED_SIZES.stream()
                .flatMap(size -> Scenario.PLANNED.stream()
                        .flatMap(scenario -> measured.outcome(Contender.LEASEHOLD, size, scenario).stream()));
    }

    private Stream<Verdict> againstAll(Outcome ours) {
        return fastest(ours, Set.of(Product.values())).stream().map(peer -> {
            // Azure's balancer runs with no network or disk, so the next peer's figure is worth having too.
            String withRealStore = fastest(ours, Set.of(Product.KAFKA, Product.HELIX))
                    .filter(next -> !next.equals(peer))
                    .map(next -> "; with a real store, " + against(ours, next))
                    .orElse("");
            return verdict(ours, peer, 2, "the fastest peer", withRealStore);
        });
    }

    private Stream<Verdict> againstHelix(Outcome ours) {
        return fastest(ours, Set.of(Product.HELIX)).stream().map(peer -> verdict(ours, peer, 10, "Helix", ""));
    }

    private Optional<Outcome> fastest(Outcome ours, Set<Product> among) {
        return measured.peersAt(ours.size(), ours.scenario())
                .filter(peer -> among.contains(Measurements.product(peer.system())))
                .filter(peer -> peer.settled() || peer.status() == Status.OVER_LIMIT)
                .min(Comparator.comparingDouble(SpeedTargets::millisAtLeast));
    }

    private static Verdict verdict(Outcome ours, Outcome peer, int factor, String whom, String remark) {
        return new Verdict(
                "%s %s: %d× faster than %s"
                        .formatted(ours.size(), ours.scenario().title(), factor, whom),
                ours.summary() + "; " + against(ours, peer) + remark,
                ours.settled() && ratio(ours, peer) >= factor);
    }

    private static String against(Outcome ours, Outcome peer) {
        return peer.system() + " " + peer.summary() + (ours.settled() ? " (" + rounded(ratio(ours, peer)) + "×)" : "");
    }

    private static double ratio(Outcome ours, Outcome peer) {
        return millisAtLeast(peer) / ours.medianMillis();
    }

    private static double millisAtLeast(Outcome peer) {
        return peer.settled() ? peer.medianMillis() : (double) peer.limitMillis();
    }
}
