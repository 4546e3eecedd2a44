package dev.leasehold.bench.timings;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.leasehold.bench.report.Markdown;
import dev.leasehold.bench.suite.Options;
import dev.leasehold.bench.suite.Results;
import dev.leasehold.bench.suite.Run;
import dev.leasehold.bench.suite.Suite;
import dev.leasehold.bench.suite.Verdict;
import dev.leasehold.bench.timings.Stopwatch.Face;
import dev.leasehold.it.support.PostgresServer;
import dev.leasehold.it.support.RedisServer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Writes the tables of docs/timings.md. */
public final class TimingsSuite implements Suite {
    /** Primes, so that no size fits a batch or a slice. */
    private record Size(int partitions, int agents, int streamPartitions, int events) {}

    private static final List<Size> SIZES =
            List.of(new Size(97, 3, 3, 1_009), new Size(1_009, 7, 13, 10_007), new Size(10_007, 71, 131, 100_003));

    @Override
    public String name() {
        return "timings";
    }

    @Override
    public void measure(String part, Options options, Results results) throws Exception {
        Markdown page = new Markdown("Timings");
        page.paragraph(Run.startingNow(options).description());
        Path file = options.output().resolve("timings.md");
        Path scratch = Files.createTempDirectory("leasehold-timings");
        try (Stage stage = new Stage()) {
            Shell shell = new Shell(stage.zooKeeper, scratch);
            try (Fleet fleet = new Fleet(stage, "warm-up", 293, 5)) {
                shell.run("group describe warm-up"); // Leaves the archive of classes, as a user's first does.
                groups(stage, shell, new Stopwatch(Face.API, Face.REST), fleet);
            }
            stage.admin.deleteGroup("warm-up");
            Stopwatch groups = new Stopwatch(Face.values());
            for (Size size : SIZES) {
                System.out.println("  " + size);
                try (Fleet fleet = new Fleet(stage, "orders", size.partitions(), size.agents())) {
                    groups(stage, shell, groups, fleet);
                    if (size.equals(SIZES.get(2))) {
                        groups.addTo(page, "Groups");
                        report(targets(stage, fleet), page, results);
                        Files.writeString(file, page.toString()); // Kept, should the rest be cut short.
                    }
                }
                stage.admin.deleteGroup("orders");
            }
            streams(stage, shell).addTo(page, "Streams");
        } finally {
            Files.writeString(file, page.toString());
            System.out.println(page);
            MoreFiles.deleteRecursively(scratch, RecursiveDeleteOption.ALLOW_INSECURE);
        }
    }

    private static void groups(Stage stage, Shell shell, Stopwatch watch, Fleet fleet) throws Exception {
        new Orders(stage, shell, watch, fleet).timeAll();
        new Reads(stage, shell, watch, fleet).timeAll();
        new Lifecycle(stage, shell, watch, fleet).timeAll();
    }

    private static List<Verdict> targets(Stage stage, Fleet fleet) throws Exception {
        Targets targets = new Targets(stage, fleet);
        List<Verdict> verdicts = List.of(
                Placement.planning(),
                Placement.lookups(stage.zooKeeper, fleet.group),
                targets.document("gzip", 7),
                targets.document("identity", 1),
                targets.firstPaint(),
                targets.moves());
        stage.page.leave();
        return verdicts;
    }

    private static Stopwatch streams(Stage stage, Shell shell) throws Exception {
        Stopwatch watch = new Stopwatch(Face.API, Face.CLI);
        try (RedisServer redis = new RedisServer();
                PostgresServer postgres = new PostgresServer()) {
            for (Size size : SIZES) {
                new Events(stage, shell, watch, "Redis", redis.uri()).timeAll(size.streamPartitions(), size.events());
                new Events(stage, shell, watch, "PostgreSQL", postgres.uri())
                        .timeAll(size.streamPartitions(), size.events());
            }
        }
        return watch;
    }

    private static void report(List<Verdict> verdicts, Markdown page, Results results) {
        verdicts.forEach(results::add);
        page.table(
                "Targets",
                List.of("Target", "Measured", "Met"),
                verdicts.stream().map(each -> List.of(each.target(), each.measured(), each.met() ? "yes" : "no")));
    }
}
