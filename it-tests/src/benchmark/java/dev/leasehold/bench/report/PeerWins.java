package dev.leasehold.bench.report;

import static dev.leasehold.bench.suite.Numbers.rounded;
import static java.util.stream.Collectors.joining;

import dev.leasehold.bench.contender.Contender;
import dev.leasehold.bench.contender.Contender.Product;
import dev.leasehold.bench.rebalance.Footprint;
import dev.leasehold.bench.rebalance.Outcome;
import dev.leasehold.bench.rebalance.Scenario;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;

/** Every case in which a peer took less time, made fewer idle requests, or used less heap or fewer threads. */
record PeerWins(Measurements measured) {
    static final List<String> COLUMNS = List.of("Case", "Leasehold", "Peers that did better");

    Stream<List<String>> rows() {
        Stream<List<String>> outcomes = measured.outcomes().stream()
                .filter(PeerWins::standsForLeasehold)
                .map(this::row);
        Stream<List<String>> footprints = measured.footprints().stream()
                .filter(each -> each.system().equals(Contender.LEASEHOLD.label()))
                .flatMap(ours -> Stream.of(
                        row(ours, "heap, MiB", Footprint::heapMebibytes),
                        row(ours, "threads per agent", Footprint::threadsPerAgent)));
        return Stream.concat(outcomes, footprints).filter(row -> !row.get(2).isEmpty());
    }

    /** A crash takes as long as its timeout, so there it is the short lease that meets the peers' short timeouts. */
    private static boolean standsForLeasehold(Outcome outcome) {
        return Contender.labelled(outcome.system())
                == (outcome.scenario() == Scenario.CRASH ? Contender.LEASEHOLD_1S : Contender.LEASEHOLD);
    }

    private List<String> row(Outcome ours) {
        return List.of(
                ours.size() + " " + ours.scenario().title(),
                ours.summary(),
                measured.peersAt(ours.size(), ours.scenario())
                        .filter(peer -> cost(peer) < cost(ours))
                        .map(peer -> peer.system() + " " + peer.summary())
                        .collect(joining(", ")));
    }

    private List<String> row(Footprint ours, String what, ToDoubleFunction<Footprint> cost) {
        return List.of(
                ours.size() + " " + what,
                rounded(cost.applyAsDouble(ours)),
                measured.footprints().stream()
                        .filter(peer -> peer.size().equals(ours.size()))
                        .filter(peer -> Measurements.product(peer.system()) != Product.LEASEHOLD)
                        .filter(peer -> cost.applyAsDouble(peer) < cost.applyAsDouble(ours))
                        .map(peer -> peer.system() + " " + rounded(cost.applyAsDouble(peer)))
                        .collect(joining(", ")));
    }

    private static double cost(Outcome outcome) {
        if (!outcome.settled()) {
            return Double.POSITIVE_INFINITY;
        }
        return outcome.scenario() == Scenario.IDLE ? outcome.requestsPerAgentSecond() : outcome.medianMillis();
    }
}
