package dev.leasehold.bench.rebalance;

import com.google.common.math.Quantiles;
import dev.leasehold.bench.ownership.Change;
import dev.leasehold.bench.suite.Numbers;
import java.util.List;
import java.util.function.ToDoubleFunction;

/** All rounds of one system in one scenario at one size. Only a settled outcome has rounds. */
public record Outcome(
        String system, Size size, Scenario scenario, Status status, long limitMillis, List<Round> rounds) {

    public enum Status {
        SETTLED,
        /** A round did not settle within the limit. */
        OVER_LIMIT,
        /** An earlier step of the trial passed the limit. */
        NOT_REACHED,
        /** A smaller size passed the limit. */
        SKIPPED
    }

    /** The time of an idle round is the time for which it was watched. */
    public record Round(Change change, long requests) {}

    public boolean settled() {
        return status == Status.SETTLED;
    }

    public double median(ToDoubleFunction<Change> figure) {
        return Quantiles.median()
                .compute(rounds.stream().map(Round::change).mapToDouble(figure).toArray());
    }

    public double worst(ToDoubleFunction<Change> figure) {
        return rounds.stream().map(Round::change).mapToDouble(figure).max().orElseThrow();
    }

    public double total(ToDoubleFunction<Change> figure) {
        return rounds.stream().map(Round::change).mapToDouble(figure).sum();
    }

    public double medianMillis() {
        return median(Change::millis);
    }

    public double medianRequests() {
        return Quantiles.median()
                .compute(rounds.stream().mapToLong(Round::requests).toArray());
    }

    public double requestsPerAgentSecond() {
        return medianRequests() / size.agents() / (medianMillis() / 1000);
    }

    /** The headline figure, or why there is none. */
    public String summary() {
        return switch (status) {
            case SETTLED ->
                scenario == Scenario.IDLE
                        ? Numbers.rounded(requestsPerAgentSecond()) + " requests/s per agent"
                        : Numbers.time(medianMillis());
            case OVER_LIMIT -> "over " + Numbers.time((double) limitMillis);
            case NOT_REACHED -> "not reached";
            case SKIPPED -> "skipped";
        };
    }

    @Override
    public String toString() {
        String line = "%-14s %-16s %s".formatted(size, scenario.title(), summary());
        if (!settled()) {
            return line;
        }
        return "%-42s worst %s of %d; moves %.0f for %.0f; requests %.0f; overlaps %.0f; losses %.0f"
                .formatted(
                        line,
                        Numbers.time(worst(Change::millis)),
                        rounds.size(),
                        median(Change::moves),
                        median(Change::minimum),
                        medianRequests(),
                        total(Change::overlaps),
                        total(Change::losses));
    }
}
