package dev.leasehold.bench.report;

import dev.leasehold.bench.contender.Contender;
import dev.leasehold.bench.contender.Contender.Product;
import dev.leasehold.bench.rebalance.Footprint;
import dev.leasehold.bench.rebalance.Outcome;
import dev.leasehold.bench.rebalance.Scenario;
import dev.leasehold.bench.rebalance.Size;
import dev.leasehold.bench.suite.Results;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The results of the rebalance suites, sorted by size, scenario and system. */
record Measurements(List<Outcome> outcomes, List<Footprint> footprints) {
    static final Comparator<Size> BY_SIZE =
            Comparator.comparingInt(Size::partitions).thenComparingInt(Size::agents);

    static Measurements of(Results results) {
        return new Measurements(
                results.latest(Outcome.class, each -> List.of(each.system(), each.size(), each.scenario())).stream()
                        .sorted(Comparator.comparing(Outcome::size, BY_SIZE)
                                .thenComparing(Outcome::scenario)
                                .thenComparing(each -> Contender.labelled(each.system())))
                        .toList(),
                results.latest(Footprint.class, each -> List.of(each.system(), each.size())).stream()
                        .sorted(Comparator.comparing(Footprint::size, BY_SIZE)
                                .thenComparing(each -> Contender.labelled(each.system())))
                        .toList());
    }

    static Product product(String system) {
        return Contender.labelled(system).product();
    }

    Stream<Outcome> at(Size size, Scenario scenario) {
        return outcomes.stream().filter(each -> each.size().equals(size) && each.scenario() == scenario);
    }

    Stream<Outcome> peersAt(Size size, Scenario scenario) {
        return at(size, scenario).filter(each -> product(each.system()) != Product.LEASEHOLD);
    }

    Optional<Outcome> outcome(Contender system, Size size, Scenario scenario) {
        return at(size, scenario)
                .filter(each -> each.system().equals(system.label()))
                .findFirst();
    }

    Optional<Footprint> footprint(Contender system, Size size) {
        return footprints.stream()
                .filter(each ->
                        each.system().equals(system.label()) && each.size().equals(size))
                .findFirst();
    }
}
