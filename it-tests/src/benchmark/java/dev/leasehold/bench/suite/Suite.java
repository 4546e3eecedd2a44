package dev.leasehold.bench.suite;

import java.time.Duration;
import java.util.List;

/** A set of measurements. It reports by adding {@link Figure}s and {@link Verdict}s to the results. */
public interface Suite {
    String name();

    /**
     * The parts to run, each of which gets a fresh JVM. By default there is one, which is left out when the options
     * ask for certain systems, sizes or scenarios and do not name this suite.
     */
    default List<String> parts(Options options) {
        return options.filtersCases() && !options.suites().contains(name()) ? List.of() : List.of(name());
    }

    /** For the JVM of each part. */
    default List<String> jvmFlags() {
        return Options.JVM;
    }

    /** How long a part may take before it is killed. */
    default Duration limit(Options options) {
        return Duration.ofMinutes(10);
    }

    /** Warms up and measures. Start servers in JVMs of their own, with {@link Options#JVM}. */
    void measure(String part, Options options, Results results) throws Exception;
}
