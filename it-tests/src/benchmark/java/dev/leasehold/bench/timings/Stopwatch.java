package dev.leasehold.bench.timings;

import static dev.leasehold.bench.suite.Numbers.exact;

import com.google.common.collect.ListMultimap;
import com.google.common.collect.MultimapBuilder;
import com.google.common.math.Quantiles;
import dev.leasehold.bench.report.Markdown;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Times features, and keeps a figure for each feature, interface and size, in the order in which the sizes come. */
final class Stopwatch {
    private static final long NANOS_PER_FIGURE = 100_000_000;
    private static final int MOST_ROUNDS = 15;

    enum Face {
        API("Java API"),
        CLI("CLI"),
        REST("REST"),
        DASHBOARD("Dashboard");

        private final String label;

        Face(String label) {
            this.label = label;
        }
    }

    interface Job {
        Job NOTHING = () -> {};

        void run() throws Exception;
    }

    private record Cell(String feature, Face face) {}

    private final List<Face> faces;
    private final Set<String> features = new LinkedHashSet<>();
    private final ListMultimap<Cell, Double> figures =
            MultimapBuilder.hashKeys().arrayListValues().build();

    /** Jobs of other interfaces are left out. */
    Stopwatch(Face... faces) {
        this.faces = List.of(faces);
    }

    static double millis(Job job) throws Exception {
        long began = System.nanoTime();
        job.run();
        return (System.nanoTime() - began) / 1e6;
    }

    void time(String feature, Face face, Job job) throws Exception {
        time(feature, face, job, Job.NOTHING);
    }

    /** {@code undo} follows each round, and is not timed. */
    void time(String feature, Face face, Job job, Job undo) throws Exception {
        record(feature, face, () -> millis(job), undo);
    }

    /** For a job that returns its own time. The figure is the median of the rounds that fit, and a slow job has one. */
    void record(String feature, Face face, Callable<Double> job, Job undo) throws Exception {
        if (!faces.contains(face)) {
            return;
        }
        List<Double> millis = new ArrayList<>();
        long end = System.nanoTime() + NANOS_PER_FIGURE;
        do {
            millis.add(job.call());
            undo.run();
        } while (millis.size() < MOST_ROUNDS && System.nanoTime() - end < 0);
        add(feature, face, Quantiles.median().compute(millis));
    }

    /** For a job that cannot be repeated, and that later ones need. */
    void once(String feature, Face face, Job job) throws Exception {
        add(feature, face, millis(job));
    }

    void add(String feature, Face face, double millis) {
        features.add(feature);
        figures.put(new Cell(feature, face), millis);
    }

    void addTo(Markdown page, String heading) {
        page.table(
                heading,
                Stream.concat(
                                Stream.of("Milliseconds: small / usual / ten times"),
                                faces.stream().map(face -> face.label))
                        .toList(),
                features.stream()
                        .map(feature -> Stream.concat(
                                        Stream.of(feature), faces.stream().map(face -> text(new Cell(feature, face))))
                                .toList()));
    }

    private String text(Cell cell) {
        return figures.get(cell).stream()
                .map(millis -> exact(
                        BigDecimal.valueOf(millis).round(new MathContext(2)).doubleValue()))
                .collect(Collectors.joining(" / "));
    }
}
