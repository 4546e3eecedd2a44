package dev.leasehold.bench.rebalance;

import static dev.leasehold.bench.contender.Contender.AZURE;
import static dev.leasehold.bench.contender.Contender.AZURE_BALANCED_100MS;
import static dev.leasehold.bench.contender.Contender.AZURE_GREEDY_100MS;
import static dev.leasehold.bench.contender.Contender.HELIX;
import static dev.leasehold.bench.contender.Contender.HELIX_BATCH;
import static dev.leasehold.bench.contender.Contender.KAFKA_CLASSIC;
import static dev.leasehold.bench.contender.Contender.KAFKA_CLASSIC_100MS;
import static dev.leasehold.bench.contender.Contender.KAFKA_CLASSIC_10MS;
import static dev.leasehold.bench.contender.Contender.KAFKA_CONSUMER;
import static dev.leasehold.bench.contender.Contender.KAFKA_CONSUMER_100MS;
import static dev.leasehold.bench.contender.Contender.KAFKA_CONSUMER_10MS;
import static dev.leasehold.bench.contender.Contender.KAFKA_EAGER_10MS;
import static dev.leasehold.bench.contender.Contender.LEASEHOLD;
import static dev.leasehold.bench.contender.Contender.LEASEHOLD_1S;
import static dev.leasehold.bench.contender.Contender.LEASEHOLD_BALANCED;
import static dev.leasehold.bench.contender.Contender.LEASEHOLD_ENSEMBLE;
import static dev.leasehold.bench.rebalance.Scenario.COLD;
import static dev.leasehold.bench.rebalance.Scenario.CRASH;
import static dev.leasehold.bench.rebalance.Scenario.IDLE;
import static dev.leasehold.bench.rebalance.Scenario.JOIN;
import static dev.leasehold.bench.rebalance.Scenario.LEAVE;
import static dev.leasehold.bench.rebalance.Scenario.PLANNED;
import static dev.leasehold.bench.rebalance.Scenario.ROLLING;

import dev.leasehold.bench.contender.Contender;
import dev.leasehold.bench.suite.Options;
import dev.leasehold.bench.suite.Suite;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/** Which system runs which case, and for how long. Systems that are compared get the same time. */
public final class Schedule {
    public static final Size SMALL = new Size(32, 4);
    public static final Size MEDIUM = new Size(1_024, 16);
    public static final Size LARGE = new Size(10_000, 50);
    public static final List<Size> SHARED_SIZES = List.of(SMALL, MEDIUM, LARGE);
    public static final Size TENTH_OF_HUGE = new Size(10_000, 200);
    public static final Size HUGE = new Size(100_000, 200);
    public static final Size CROWDED = new Size(100_000, 1_000);
    public static final Size IDLE_FEW = new Size(16, 16);
    public static final Size IDLE_MANY = new Size(100_000, 16);

    /** The headline comparison, and two sizes that nothing was tuned to. */
    public static final Suite REBALANCE = new RebalanceSuite("rebalance", Schedule::rebalance);

    /** Leasehold alone: its largest groups, idle load, crashes and an ensemble. */
    public static final Suite SCALE = new RebalanceSuite("scale", Schedule::scale);

    /** Idle load, a crash and a rolling restart. */
    public static final Suite SCENARIOS = new RebalanceSuite("scenarios", Schedule::scenarios);

    /** Peers as they come. They wait on their timers, so they get one round and no warm-up. */
    public static final Suite DEFAULTS = new RebalanceSuite("defaults", Schedule::defaults);

    /** Whichever systems, sizes and scenarios the options name. */
    public static final Suite CUSTOM = new RebalanceSuite("custom", Schedule::custom);

    private static final List<Contender> COMPARED = List.of(
            LEASEHOLD,
            KAFKA_CLASSIC_10MS,
            KAFKA_EAGER_10MS,
            KAFKA_CONSUMER_10MS,
            HELIX,
            HELIX_BATCH,
            AZURE_GREEDY_100MS,
            KAFKA_CLASSIC_100MS,
            KAFKA_CONSUMER_100MS,
            LEASEHOLD_BALANCED,
            AZURE_BALANCED_100MS);

    private Schedule() {}

    /** Such a system gains little from a long warm-up. */
    private static boolean waitsOnTimers(Contender system) {
        return system.period().toMillis() >= 100;
    }

    /** Where milliseconds count, the JIT compiler must have finished first, and on two cores that takes long. */
    private static int warmUpSeconds(Contender system) {
        return waitsOnTimers(system) ? 3 : system.product() == Contender.Product.HELIX ? 15 : 40;
    }

    private static Stream<Job> rebalance(Options options) {
        if (options.quick()) {
            return Stream.of(LEASEHOLD, KAFKA_CLASSIC_10MS, KAFKA_CONSUMER_10MS, HELIX, AZURE_GREEDY_100MS)
                    .map(system -> Job.of(
                            system,
                            waitsOnTimers(system) ? 2 : 10,
                            Case.of(SMALL, 2, PLANNED),
                            Case.of(MEDIUM, 4, PLANNED)));
        }
        return COMPARED.stream()
                .map(system -> Job.of(
                        system,
                        warmUpSeconds(system),
                        Case.of(SMALL, 3, PLANNED),
                        Case.of(new Size(97, 7), 1, PLANNED),
                        Case.of(new Size(601, 23), 1, PLANNED),
                        Case.of(MEDIUM, 5, PLANNED),
                        Case.of(LARGE, 6, PLANNED)));
    }

    private static Stream<Job> scale(Options options) {
        if (options.quick()) {
            return Stream.of(
                    Job.of(
                            LEASEHOLD,
                            3,
                            Case.of(TENTH_OF_HUGE, 0, PLANNED),
                            Case.of(HUGE, 0, PLANNED).limit(30)),
                    Job.of(LEASEHOLD_1S, 1, Case.of(MEDIUM, 4, List.of(CRASH))));
        }
        return Stream.of(
                Job.of(
                        LEASEHOLD,
                        5,
                        Case.of(MEDIUM, 0, List.of(CRASH)),
                        Case.of(IDLE_FEW, 0, List.of(IDLE)).idle(10),
                        Case.of(TENTH_OF_HUGE, 6, PLANNED),
                        Case.of(IDLE_MANY, 0, List.of(IDLE)).idle(10).limit(30),
                        Case.of(HUGE, 15, PLANNED).limit(30),
                        // Idle for longer than a lease, so that an agent which cannot renew would be found out.
                        Case.of(CROWDED, 0, List.of(COLD, IDLE)).idle(12).limit(60)),
                Job.of(LEASEHOLD_1S, 3, Case.of(MEDIUM, 10, List.of(IDLE, CRASH))),
                Job.of(LEASEHOLD_ENSEMBLE, 5, Case.of(MEDIUM, 4, PLANNED)));
    }

    private static Stream<Job> scenarios(Options options) {
        if (options.quick()) {
            return Stream.empty();
        }
        return COMPARED.stream()
                .map(system -> Job.of(
                        system,
                        waitsOnTimers(system) ? 1 : 8,
                        // At their default timeouts, these two crash in other suites.
                        system == LEASEHOLD || system == HELIX
                                ? Case.of(MEDIUM, 0, List.of(IDLE, ROLLING)).idle(10)
                                : Case.of(MEDIUM, 0, List.of(IDLE, CRASH, ROLLING))));
    }

    private static Stream<Job> defaults(Options options) {
        if (options.quick()) {
            return Stream.empty();
        }
        Case small = Case.of(SMALL, 0, PLANNED);
        Case large = Case.of(LARGE, 0, PLANNED);
        Case medium = Case.of(MEDIUM, 0, List.of(COLD, IDLE, JOIN, LEAVE, CRASH))
                .idle(5)
                .limit(55);
        return Stream.of(
                Job.of(KAFKA_CLASSIC, 0, small, medium, large),
                Job.of(KAFKA_CONSUMER, 0, small, medium, large),
                Job.of(HELIX, 0, Case.of(MEDIUM, 0, List.of(CRASH)).limit(40)),
                Job.of(AZURE, 0, small, Case.of(MEDIUM, 0, PLANNED), large));
    }

    private static Stream<Job> custom(Options options) {
        List<Scenario> scenarios = options.scenarios().isEmpty() ? PLANNED : List.of(Scenario.values());
        List<Case> cases = options.sizes().stream()
                .map(size -> Case.of(Size.parse(size), 3, scenarios).idle(10).limit(60))
                .toList();
        return Stream.of(Contender.values()).map(system -> new Job(system, Duration.ofSeconds(5), cases));
    }
}
