package dev.leasehold.bench.report;

import static dev.leasehold.bench.suite.Numbers.exact;
import static dev.leasehold.bench.suite.Numbers.rounded;
import static dev.leasehold.bench.suite.Numbers.time;

import com.google.common.collect.Lists;
import com.google.common.collect.Multimaps;
import dev.leasehold.bench.contender.Contender;
import dev.leasehold.bench.contender.Contender.Product;
import dev.leasehold.bench.ownership.Change;
import dev.leasehold.bench.rebalance.Outcome;
import dev.leasehold.bench.rebalance.Scenario;
import dev.leasehold.bench.rebalance.Size;
import dev.leasehold.bench.suite.Figure;
import dev.leasehold.bench.suite.Results;
import dev.leasehold.bench.suite.Run;
import dev.leasehold.bench.suite.Verdict;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Two pages and a chart, made from whatever has been measured so far. */
public final class Report {
    public static final String TABLES = "benchmark-results.md";
    private static final String DETAILS = "benchmark-details.md";
    private static final String CHART = "benchmark.svg";

    private final Results results;
    private final Measurements measured;

    public Report(Results results) {
        this.results = results;
        measured = Measurements.of(results);
    }

    public List<Verdict> verdicts() {
        OwnTargets own = new OwnTargets(measured);
        return Stream.of(
                        new SpeedTargets(measured).verdicts(),
                        own.verdicts(),
                        own.footprintVerdicts(),
                        results.latest(Verdict.class, Verdict::target))
                .flatMap(List::stream)
                .toList();
    }

    public void write(Path directory) throws IOException {
        Files.writeString(directory.resolve(TABLES), tables());
        Files.writeString(directory.resolve(DETAILS), details());
        Files.writeString(directory.resolve(CHART), new Chart(measured).svg());
    }

    private String tables() {
        Markdown page = new Markdown("Benchmark results");
        results.latest(Run.class, Run::description).forEach(run -> page.paragraph("Run: " + run.description() + "."));
        page.paragraph("[Method and settings](benchmarks.md). [Gaps, moves, requests, heap and threads](" + DETAILS
                + "). Times are medians, with the worst round in brackets. \"Not reached\": an earlier step passed its"
                + " time limit. \"Skipped\": a smaller size did. A target whose cases were not run is not listed.");
        page.paragraph("![Time until settled, by system and size](" + CHART + ")");
        page.table(
                "Targets",
                List.of("Target", "Measured", "Verdict"),
                verdicts().stream()
                        .map(each -> List.of(each.target(), each.measured(), each.met() ? "met" : "**missed**")));
        page.table("Where a peer wins", PeerWins.COLUMNS, new PeerWins(measured).rows());
        sizes().forEach(size -> sizeTable(page, size));
        List<Figure> figures = results.latest(Figure.class, each -> List.of(each.table(), each.label()));
        Multimaps.index(figures, Figure::table)
                .asMap()
                .forEach((table, rows) -> page.table(
                        table,
                        List.of("Case", "Measured"),
                        rows.stream().map(each -> List.of(each.label(), rounded(each.value()) + " " + each.unit()))));
        return page.toString();
    }

    private void sizeTable(Markdown page, Size size) {
        List<Scenario> scenarios = Stream.of(Scenario.values())
                .filter(scenario -> measured.at(size, scenario).findAny().isPresent())
                .toList();
        page.table(
                heading(size),
                headed("System", Lists.transform(scenarios, Scenario::title)),
                Stream.of(Contender.values())
                        .filter(system -> scenarios.stream()
                                .anyMatch(each ->
                                        measured.outcome(system, size, each).isPresent()))
                        .map(system -> headed(
                                system.label(),
                                Lists.transform(
                                        scenarios,
                                        each -> measured.outcome(system, size, each)
                                                .map(Report::cell)
                                                .orElse("")))));
    }

    private String details() {
        Markdown page = new Markdown("Benchmark details");
        page.paragraph("From the same run as [the results](" + TABLES + "). Moves and requests are medians over the"
                + " rounds; overlaps and lost leases are totals.");
        List<String> columns = List.of(
                "Scenario",
                "System",
                "Rounds",
                "Median gap",
                "Worst gap",
                "Moves / minimum",
                "Requests",
                "Overlaps",
                "Lost");
        sizes().forEach(size -> page.table(
                heading(size),
                columns,
                measured.outcomes().stream()
                        .filter(each -> each.size().equals(size) && each.settled())
                        .map(Report::detail)));
        page.table(
                "Heap and threads of a settled group",
                List.of("Size", "System", "Heap of all agents", "Threads per agent"),
                measured.footprints().stream()
                        .map(each -> List.of(
                                each.size().toString(),
                                each.system(),
                                rounded(each.heapMebibytes()) + " MiB",
                                rounded(each.threadsPerAgent()))));
        return page.toString();
    }

    private Stream<Size> sizes() {
        return measured.outcomes().stream().map(Outcome::size).distinct();
    }

    private static String heading(Size size) {
        return exact(size.partitions()) + " partitions on " + exact(size.agents()) + " agents";
    }

    private static String cell(Outcome outcome) {
        return outcome.summary()
                + (outcome.rounds().size() > 1 ? " (" + time(outcome.worst(Change::millis)) + ")" : "");
    }

    private static List<String> detail(Outcome outcome) {
        // Without its broker, nothing says when Azure's former owner would really have stopped.
        boolean knowsRelease = Measurements.product(outcome.system()) != Product.AZURE;
        boolean hasGaps = knowsRelease && outcome.scenario() != Scenario.COLD && outcome.total(Change::moves) > 0;
        return List.of(
                outcome.scenario().title(),
                outcome.system(),
                exact(outcome.rounds().size()),
                hasGaps ? time(outcome.median(Change::medianGapMillis)) : "–",
                hasGaps ? time(outcome.worst(Change::worstGapMillis)) : "–",
                exact(outcome.median(Change::moves)) + " / " + exact(outcome.median(Change::minimum)),
                exact(outcome.medianRequests()),
                knowsRelease ? exact(outcome.total(Change::overlaps)) : "–",
                exact(outcome.total(Change::losses)));
    }

    private static List<String> headed(String first, List<String> rest) {
        return Stream.concat(Stream.of(first), rest.stream()).toList();
    }
}
