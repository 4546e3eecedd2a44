package dev.leasehold.bench;

import dev.leasehold.bench.events.EventSuite;
import dev.leasehold.bench.events.ResizeSuite;
import dev.leasehold.bench.lease.LeaseSuite;
import dev.leasehold.bench.rebalance.Schedule;
import dev.leasehold.bench.soak.SoakSuite;
import dev.leasehold.bench.suite.Options;
import dev.leasehold.bench.suite.Suite;
import dev.leasehold.bench.timings.LimitsSuite;
import dev.leasehold.bench.timings.TimingsSuite;
import java.util.List;
import java.util.stream.Stream;

/** Every suite, in the order of a run: those that decide a target come first. Add a new suite here. */
final class Suites {
    private static final List<Suite> ALL = List.of(
            Schedule.REBALANCE,
            Schedule.SCALE,
            new LeaseSuite(),
            EventSuite.KAFKA,
            EventSuite.REDIS,
            EventSuite.POSTGRESQL,
            new ResizeSuite(),
            Schedule.SCENARIOS,
            Schedule.DEFAULTS);

    /** These run only when they are named. */
    private static final List<Suite> ON_REQUEST = List.of(new TimingsSuite(), new LimitsSuite(), new SoakSuite());

    private Suites() {}

    static List<Suite> selected(Options options) {
        if (!options.suites().isEmpty()) {
            return options.suites().stream().map(Suites::named).toList();
        }
        return options.systems().isEmpty() || options.sizes().isEmpty() ? ALL : List.of(Schedule.CUSTOM);
    }

    static Suite named(String name) {
        return name.equals(Schedule.CUSTOM.name())
                ? Schedule.CUSTOM
                : Options.choose(
                        "suite",
                        name,
                        Stream.concat(ALL.stream(), ON_REQUEST.stream()).toList(),
                        Suite::name);
    }
}
