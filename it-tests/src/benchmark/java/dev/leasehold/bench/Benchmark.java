package dev.leasehold.bench;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Splitter;
import dev.leasehold.bench.report.Report;
import dev.leasehold.bench.suite.Options;
import dev.leasehold.bench.suite.Results;
import dev.leasehold.bench.suite.Run;
import dev.leasehold.bench.suite.Suite;
import dev.leasehold.bench.suite.Verdict;
import dev.leasehold.it.support.Programs;
import java.io.File;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** Measures each selected part in a fresh JVM, one at a time, and rewrites the report after each. */
public final class Benchmark {
    private record Part(Suite suite, String name) {}

    private Benchmark() {}

    public static void main(String[] arguments) throws IOException, InterruptedException {
        Options options;
        List<Part> parts;
        try {
            options = Options.fromSystemProperties();
            parts = select(options);
        } catch (IllegalArgumentException wrongUsage) {
            System.err.println(wrongUsage.getMessage());
            System.exit(2);
            return;
        }
        makeClassPathAbsolute();
        Results results = new Results(options.output());
        results.prepare(options.keep());
        results.add(Run.startingNow(options));
        long started = System.nanoTime();
        boolean allFinished = true;
        for (Part part : parts) {
            long seconds = TimeUnit.NANOSECONDS.toSeconds(System.nanoTime() - started);
            System.out.printf(
                    "[%d:%02d] %s: %s%n",
                    seconds / 60, seconds % 60, part.suite().name(), part.name());
            if (!measure(part, options)) {
                allFinished = false;
                results.add(
                        new Verdict(part.suite().name() + ", " + part.name() + ": runs to its end", "failed", false));
            }
            new Report(results).write(options.output());
        }
        new Report(results).verdicts().forEach(System.out::println);
        System.out.println("Report: " + options.output().resolve(Report.TABLES));
        System.exit(allFinished ? 0 : 1);
    }

    private static List<Part> select(Options options) {
        List<Part> parts = Suites.selected(options).stream()
                .flatMap(suite -> suite.parts(options).stream().map(name -> new Part(suite, name)))
                .toList();
        if (parts.isEmpty()) {
            throw new IllegalArgumentException("no case passes these filters; to run one that no suite has, give"
                    + " bench.system and bench.size but no bench.suite");
        }
        return parts;
    }

    /** Servers inherit the class path, and run in directories of their own. */
    private static void makeClassPathAbsolute() {
        System.setProperty(
                "java.class.path",
                Splitter.on(File.pathSeparator)
                        .splitToStream(System.getProperty("java.class.path"))
                        .map(entry -> new File(entry).getAbsolutePath())
                        .collect(joining(File.pathSeparator)));
    }

    private static boolean measure(Part part, Options options) throws IOException, InterruptedException {
        List<String> flags = new ArrayList<>(part.suite().jvmFlags());
        Options.given().forEach((name, value) -> flags.add("-D" + name + "=" + value));
        flags.addAll(options.extraJvmFlags());
        Process jvm = new ProcessBuilder(
                        Programs.java(flags, MeasuredJvm.class, part.suite().name(), part.name()))
                .redirectOutput(Redirect.INHERIT)
                .redirectError(Redirect.INHERIT)
                .start();
        jvm.waitFor(part.suite().limit(options).toSeconds(), TimeUnit.SECONDS);
        return jvm.destroyForcibly().waitFor() == 0;
    }
}
