package dev.leasehold.bench.rebalance;

import com.google.common.base.Stopwatch;
import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import dev.leasehold.bench.contender.Cluster;
import dev.leasehold.bench.contender.Contender;
import dev.leasehold.bench.rebalance.Outcome.Round;
import dev.leasehold.bench.rebalance.Outcome.Status;
import dev.leasehold.bench.suite.Results;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** Repeats trials of one case, each on a new group, until its time is spent, and gathers their rounds. */
final class CaseRun {
    private static final int JOINS_PER_TRIAL = 2;
    private static final Duration CRASH_PHASES = Duration.ofMillis(250);
    private static final double GOLDEN_RATIO = (1 + Math.sqrt(5)) / 2;

    private final Contender contender;
    private final Cluster cluster;
    private final Case plan;
    private final ListMultimap<Scenario, Round> rounds = ArrayListMultimap.create();
    private final Stopwatch spent = Stopwatch.createUnstarted();
    private Optional<Footprint> footprint = Optional.empty();
    private Scenario current = Scenario.COLD;
    private boolean warmingUp;

    CaseRun(Contender contender, Cluster cluster, Case plan) {
        this.contender = contender;
        this.cluster = cluster;
        this.plan = plan;
    }

    void warmUp() throws Exception {
        warmingUp = true;
        runTrials();
    }

    /** Returns false if a larger size is not worth trying. */
    boolean measure(Results results) throws Exception {
        boolean settled = runTrials();
        for (Scenario scenario : plan.scenarios()) {
            if (!settled && scenario == current) {
                results.add(outcome(scenario, Status.OVER_LIMIT));
            } else {
                results.add(outcome(scenario, rounds.containsKey(scenario) ? Status.SETTLED : Status.NOT_REACHED));
            }
        }
        footprint.ifPresent(results::add);
        return settled || !Scenario.PLANNED.contains(current);
    }

    void skip(Results results) {
        plan.scenarios().forEach(scenario -> results.add(outcome(scenario, Status.SKIPPED)));
    }

    private Outcome outcome(Scenario scenario, Status status) {
        List<Round> settled = status == Status.SETTLED ? rounds.get(scenario) : List.of();
        return new Outcome(
                contender.label(), plan.size(), scenario, status, plan.limit().toMillis(), settled);
    }

    private boolean runTrials() throws Exception {
        do {
            try (Trial trial = new Trial(cluster, plan, warmingUp)) {
                // Kafka creates its topic for the first trial only, and should not get fewer rounds for that.
                if (!spent.isRunning()) {
                    spent.start();
                }
                run(trial);
            } catch (TimeoutException overLimit) {
                System.out.printf(
                        "  %s %s passed its limit%s: %s%n",
                        plan.size(), current.title(), warmingUp ? " in the warm-up" : "", overLimit.getMessage());
                return false;
            }
        } while (hasTime());
        return true;
    }

    private void run(Trial trial) throws Exception {
        if (rounds.isEmpty() && !warmingUp && wants(Scenario.COLD)) {
            Footprint.Baseline baseline = new Footprint.Baseline();
            step(Scenario.COLD, trial::coldStart);
            footprint = Optional.of(baseline.growth(contender.label(), plan.size()));
        } else {
            step(Scenario.COLD, trial::coldStart);
        }
        if (wants(Scenario.IDLE) && !rounds.containsKey(Scenario.IDLE)) {
            step(Scenario.IDLE, trial::idle);
        }
        if (wants(Scenario.JOIN) || wants(Scenario.LEAVE)) {
            for (int join = 0; join == 0 || (join < JOINS_PER_TRIAL && hasTime()); join++) {
                shiftPhase(Scenario.JOIN, contender.period(), 0.5);
                step(Scenario.JOIN, trial::join);
                shiftPhase(Scenario.LEAVE, contender.period(), 0.5);
                step(
                        Scenario.LEAVE,
                        () -> trial.leave(rounds.get(Scenario.LEAVE).size()));
            }
        }
        if (wants(Scenario.CRASH)) {
            current = Scenario.CRASH;
            trial.addVictim();
            // The first crash comes straight after the victim was last heard from, which is the worst moment.
            shiftPhase(Scenario.CRASH, CRASH_PHASES, 0);
            step(Scenario.CRASH, trial::crash);
        }
        if (wants(Scenario.ROLLING)) {
            step(Scenario.ROLLING, trial::rollingRestart);
        }
    }

    private void step(Scenario scenario, Callable<Round> change) throws Exception {
        current = scenario;
        rounds.put(scenario, change.call());
    }

    /** Spreads a scenario's rounds evenly over a timer's period. Otherwise all would hit it at the same phase. */
    private void shiftPhase(Scenario scenario, Duration period, double firstPhase) throws InterruptedException {
        double phase = (firstPhase + rounds.get(scenario).size() * GOLDEN_RATIO) % 1;
        TimeUnit.NANOSECONDS.sleep(warmingUp ? 0 : (long) (phase * (double) period.toNanos()));
    }

    private boolean wants(Scenario scenario) {
        return plan.scenarios().contains(scenario);
    }

    private boolean hasTime() {
        return spent.elapsed().compareTo(plan.budget()) < 0;
    }
}
