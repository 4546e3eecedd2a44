package dev.leasehold.bench.suite;

import com.google.common.base.Splitter;
import com.google.common.collect.Maps;
import com.google.common.primitives.Ints;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** The {@code bench.*} system properties, which docs/benchmarks.md describes. An empty list lets everything pass. */
public record Options(
        boolean quick,
        List<String> suites,
        List<String> systems,
        List<String> sizes,
        List<String> scenarios,
        Optional<Duration> warmUp,
        Optional<Duration> timePerCase,
        Optional<Duration> limit,
        List<String> extraJvmFlags,
        Path output,
        boolean keep) {

    /** For every measured JVM and server: no page faults from a growing heap, and no system pays for logging. */
    public static final List<String> JVM = List.of(
            "-Xms1g",
            "-Xmx8g",
            "-XX:+AlwaysPreTouch",
            // Growing the heap touches it within a pause, for seconds on a virtual machine, so only when it is full.
            "-XX:GCTimeRatio=1",
            "-Dslf4j.provider=org.slf4j.helpers.NOP_FallbackServiceProvider",
            "-Dslf4j.internal.verbosity=WARN");

    private static final List<String> NAMES =
            List.of("mode", "suite", "system", "size", "scenario", "warmup", "seconds", "limit", "jvm", "out", "keep");

    public static Options fromSystemProperties() {
        given().keySet().forEach(name -> choose("property", name, NAMES, known -> "bench." + known));
        return new Options(
                choose("mode", value("mode").orElse("full"), List.of("quick", "full"), mode -> mode)
                        .equals("quick"),
                list("suite", ','),
                list("system", ','),
                list("size", ','),
                list("scenario", ','),
                seconds("warmup"),
                seconds("seconds"),
                seconds("limit"),
                list("jvm", ' '),
                Path.of(value("out").orElse("it-tests/target/benchmark")).toAbsolutePath(),
                choose("keep", value("keep").orElse("false"), List.of(true, false), String::valueOf));
    }

    /** The {@code bench.*} properties of this JVM, to hand on to another. */
    public static Map<String, String> given() {
        return Maps.filterKeys(Maps.fromProperties(System.getProperties()), name -> name.startsWith("bench."));
    }

    /** The choice with this name, or an error that lists the names. */
    public static <T> T choose(String what, String name, List<T> choices, Function<T, String> nameOf) {
        return choices.stream()
                .filter(choice -> nameOf.apply(choice).equalsIgnoreCase(name))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("unknown %s \"%s\"; choose from %s"
                        .formatted(what, name, choices.stream().map(nameOf).toList())));
    }

    public boolean filtersCases() {
        return !systems.isEmpty() || !sizes.isEmpty() || !scenarios.isEmpty();
    }

    private static Optional<String> value(String name) {
        return Optional.ofNullable(System.getProperty("bench." + name)).filter(value -> !value.isBlank());
    }

    private static List<String> list(String name, char separator) {
        return Splitter.on(separator)
                .trimResults()
                .omitEmptyStrings()
                .splitToList(value(name).orElse(""));
    }

    private static Optional<Duration> seconds(String name) {
        return value(name).map(text -> {
            Integer seconds = Ints.tryParse(text);
            if (seconds == null || seconds < 0) {
                throw new IllegalArgumentException("bench." + name + " takes whole seconds, not \"" + text + "\"");
            }
            return Duration.ofSeconds(seconds);
        });
    }
}
