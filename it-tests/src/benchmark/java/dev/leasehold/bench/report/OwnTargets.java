package dev.leasehold.bench.report;

import static dev.leasehold.bench.contender.Contender.LEASEHOLD;
import static dev.leasehold.bench.contender.Contender.LEASEHOLD_1S;
import static dev.leasehold.bench.rebalance.Schedule.CROWDED;
import static dev.leasehold.bench.rebalance.Schedule.HUGE;
import static dev.leasehold.bench.rebalance.Schedule.IDLE_FEW;
import static dev.leasehold.bench.rebalance.Schedule.IDLE_MANY;
import static dev.leasehold.bench.rebalance.Schedule.MEDIUM;
import static dev.leasehold.bench.rebalance.Schedule.TENTH_OF_HUGE;
import static dev.leasehold.bench.suite.Numbers.exact;
import static dev.leasehold.bench.suite.Numbers.rounded;
import static dev.leasehold.bench.suite.Numbers.time;
import static java.util.stream.Collectors.joining;

import dev.leasehold.bench.contender.Contender;
import dev.leasehold.bench.contender.Contender.Product;
import dev.leasehold.bench.ownership.Change;
import dev.leasehold.bench.rebalance.Outcome;
import dev.leasehold.bench.rebalance.Scenario;
import dev.leasehold.bench.rebalance.Size;
import dev.leasehold.bench.suite.Verdict;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The targets that need no peer. One whose cases were not run gets no verdict. */
record OwnTargets(Measurements measured) {
    private static final double MOST_GROWTH = 15;

    /** Two counts within this factor of each other are taken to be the same. */
    private static final double SAME = 1.2;

    List<Verdict> verdicts() {
        return Stream.of(
                        everyRound(
                                "Join, leave and crash move exactly the minimum",
                                each -> List.of(Scenario.JOIN, Scenario.LEAVE, Scenario.CRASH)
                                        .contains(each.scenario()),
                                change -> change.moves() == change.minimum()),
                        everyRound(
                                "A cold start makes at most 1.1 claims per partition",
                                each -> each.scenario() == Scenario.COLD,
                                change -> change.moves() <= 1.1 * change.minimum()),
                        everyRound("No partition has two owners", each -> true, change -> change.overlaps() == 0),
                        everyRound("No live agent loses a lease", each -> true, change -> change.losses() == 0),
                        crash(LEASEHOLD_1S, 1_000),
                        crash(LEASEHOLD, 10_000),
                        idle(),
                        within(Scenario.COLD, 3_000),
                        within(Scenario.JOIN, 150),
                        within(Scenario.LEAVE, 150),
                        crowded(),
                        timeGrowth(Scenario.COLD),
                        timeGrowth(Scenario.JOIN),
                        timeGrowth(Scenario.LEAVE))
                .flatMap(Optional::stream)
                .toList();
    }

    List<Verdict> footprintVerdicts() {
        return measured.footprint(LEASEHOLD, TENTH_OF_HUGE).stream()
                .flatMap(few -> measured.footprint(LEASEHOLD, HUGE).stream()
                        .flatMap(many -> Stream.of(
                                growth("heap", few.heapMebibytes(), many.heapMebibytes(), "MiB", MOST_GROWTH),
                                growth("threads", few.threadsPerAgent(), many.threadsPerAgent(), "per agent", SAME))))
                .toList();
    }

    private Optional<Verdict> everyRound(String target, Predicate<Outcome> applies, Predicate<Change> holds) {
        List<Outcome> cases = measured.outcomes().stream()
                .filter(each -> Measurements.product(each.system()) == Product.LEASEHOLD && each.settled())
                .filter(applies)
                .toList();
        String broken = cases.stream()
                .filter(each -> !each.rounds().stream().allMatch(round -> holds.test(round.change())))
                .map(each -> each.system() + " " + each.size() + " "
                        + each.scenario().title())
                .collect(joining(", "));
        int rounds = cases.stream().mapToInt(each -> each.rounds().size()).sum();
        String found = broken.isEmpty() ? "in all " + exact(rounds) + " rounds" : "not in " + broken;
        return cases.isEmpty() ? Optional.empty() : Optional.of(new Verdict(target, found, broken.isEmpty()));
    }

    private Optional<Verdict> crash(Contender system, int leaseMillis) {
        return measured.outcome(system, MEDIUM, Scenario.CRASH)
                .map(crash -> new Verdict(
                        "%s crash: all owned within the %s lease plus 50 ms".formatted(MEDIUM, time(leaseMillis)),
                        crash.settled()
                                ? "%s ms, the worst of %d"
                                        .formatted(
                                                exact(Math.ceil(crash.worst(Change::millis))),
                                                crash.rounds().size())
                                : crash.summary(),
                        crash.settled() && crash.worst(Change::millis) <= leaseMillis + 50));
    }

    private Optional<Verdict> idle() {
        return ours(IDLE_FEW, Scenario.IDLE)
                .flatMap(few -> ours(IDLE_MANY, Scenario.IDLE)
                        .map(many -> new Verdict(
                                "Idle: at most 2 requests/s per agent, the same at %s and %s"
                                        .formatted(IDLE_FEW, IDLE_MANY),
                                few.summary() + " and " + many.summary(),
                                few.settled()
                                        && many.settled()
                                        && few.requestsPerAgentSecond() <= 2
                                        && many.requestsPerAgentSecond()
                                                <= Math.min(2, SAME * few.requestsPerAgentSecond()))));
    }

    private Optional<Verdict> within(Scenario scenario, int millis) {
        return ours(HUGE, scenario)
                .map(outcome -> new Verdict(
                        "%s %s: within %s".formatted(HUGE, scenario.title(), time(millis)),
                        outcome.summary(),
                        outcome.settled() && outcome.medianMillis() <= millis));
    }

    private Optional<Verdict> crowded() {
        List<Outcome> all = Stream.of(Scenario.values())
                .flatMap(each -> ours(CROWDED, each).stream())
                .toList();
        double losses =
                all.stream().mapToDouble(each -> each.total(Change::losses)).sum();
        boolean settled = all.stream().allMatch(Outcome::settled);
        return ours(CROWDED, Scenario.COLD)
                .map(cold -> new Verdict(
                        CROWDED + " settles with no false eviction",
                        "cold start " + cold.summary()
                                + (settled ? ", " + exact(losses) + " leases lost" : ", and not every step settled"),
                        settled && losses == 0));
    }

    private Optional<Verdict> timeGrowth(Scenario scenario) {
        return ours(TENTH_OF_HUGE, scenario)
                .filter(Outcome::settled)
                .flatMap(few -> ours(HUGE, scenario)
                        .filter(Outcome::settled)
                        .map(many ->
                                growth(scenario.title(), few.medianMillis(), many.medianMillis(), "ms", MOST_GROWTH)));
    }

    private static Verdict growth(String what, double few, double many, String unit, double most) {
        return new Verdict(
                "%s to %s, %s: at most %s×".formatted(TENTH_OF_HUGE, HUGE, what, rounded(most)),
                "%s to %s %s (%s×)".formatted(rounded(few), rounded(many), unit, rounded(many / few)),
                few > 0 && many <= most * few);
    }

    private Optional<Outcome> ours(Size size, Scenario scenario) {
        return measured.outcome(LEASEHOLD, size, scenario);
    }
}
