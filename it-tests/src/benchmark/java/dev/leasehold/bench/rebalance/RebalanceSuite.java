package dev.leasehold.bench.rebalance;

import dev.leasehold.bench.contender.Cluster;
import dev.leasehold.bench.contender.Contender;
import dev.leasehold.bench.suite.Options;
import dev.leasehold.bench.suite.Results;
import dev.leasehold.bench.suite.Suite;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.Stream;

/** Runs those jobs of a schedule that the options select. Its parts are named after their systems. */
record RebalanceSuite(String name, Function<Options, Stream<Job>> schedule) implements Suite {
    private static final Size WARM_UP_SIZE = new Size(256, 16);

    @Override
    public List<String> parts(Options options) {
        return jobs(options).map(job -> job.contender().label()).toList();
    }

    @Override
    public void measure(String part, Options options, Results results) throws Exception {
        Job job = jobs(options)
                .filter(candidate -> candidate.contender().label().equals(part))
                .findFirst()
                .orElseThrow();
        try (Cluster cluster = job.contender().start()) {
            if (!job.warmUp().isZero()) {
                Case warmUp = new Case(WARM_UP_SIZE, Scenario.PLANNED, job.warmUp(), job.warmUp(), Duration.ZERO);
                new CaseRun(job.contender(), cluster, warmUp).warmUp();
            }
            int hopelessFrom = Integer.MAX_VALUE;
            for (Case next : job.cases()) {
                CaseRun run = new CaseRun(job.contender(), cluster, next);
                if (next.size().partitions() >= hopelessFrom) {
                    run.skip(results);
                } else if (!run.measure(results)) {
                    hopelessFrom = next.size().partitions();
                }
            }
        }
    }

    private Stream<Job> jobs(Options options) {
        List<Contender> systems =
                options.systems().stream().map(Contender::labelled).toList();
        return schedule.apply(options)
                .filter(job -> passes(systems, job.contender()))
                .map(job -> new Job(job.contender(), options.warmUp().orElse(job.warmUp()), cases(job, options)))
                .filter(job -> !job.cases().isEmpty());
    }

    private static List<Case> cases(Job job, Options options) {
        List<Size> sizes = options.sizes().stream().map(Size::parse).toList();
        List<Scenario> scenarios = options.scenarios().stream()
                .map(name -> Options.choose(
                        "scenario",
                        name,
                        List.of(Scenario.values()),
                        known -> known.name().toLowerCase(Locale.ROOT)))
                .toList();
        return job.cases().stream()
                .filter(planned -> passes(sizes, planned.size()))
                .map(planned -> new Case(
                        planned.size(),
                        planned.scenarios().stream()
                                .filter(scenario -> passes(scenarios, scenario))
                                .toList(),
                        options.timePerCase().orElse(planned.budget()),
                        options.limit().orElse(planned.limit()),
                        planned.idle()))
                .filter(selected -> !selected.scenarios().isEmpty())
                .toList();
    }

    private static <T> boolean passes(List<T> filter, T value) {
        return filter.isEmpty() || filter.contains(value);
    }
}
