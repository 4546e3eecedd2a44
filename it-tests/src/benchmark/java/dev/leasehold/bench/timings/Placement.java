package dev.leasehold.bench.timings;

import static com.google.common.base.Preconditions.checkState;

import com.google.common.math.Quantiles;
import dev.leasehold.bench.suite.Numbers;
import dev.leasehold.bench.suite.Verdict;
import dev.leasehold.core.model.Incarnation;
import dev.leasehold.core.model.Limits;
import dev.leasehold.core.model.Profile;
import dev.leasehold.core.model.Settings;
import dev.leasehold.core.plan.Member;
import dev.leasehold.core.plan.Plan;
import dev.leasehold.core.plan.Planner;
import dev.leasehold.lookup.OwnerLookup;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/** The planner at its limits, and owner lookups. */
final class Placement {
    private static final int LOOKUPS = 1 << 20;

    private Placement() {}

    static Verdict planning() {
        Random random = new Random(1);
        List<Member> all = IntStream.range(0, Limits.AGENTS)
                .mapToObj(i -> new Member(
                        new Incarnation(i, 10_000, i),
                        new Profile(
                                "agent-" + i,
                                1 + random.nextInt(10),
                                i % 10 == 0 ? 50 : Limits.PARTITIONS,
                                0,
                                "",
                                false),
                        Member.Presence.PRESENT))
                .toList();
        Plan empty = Plan.initial(Settings.numbered(Limits.PARTITIONS));
        Plan most = Planner.plan(empty, Planner.Input.of(empty).with(all.subList(0, all.size() - 1)));
        Plan full = Planner.plan(most, Planner.Input.of(most).with(all));
        List<Double> millis = List.of(plan(empty, all), plan(most, all), plan(full, all.subList(0, all.size() / 2)));
        return new Verdict(
                "Planning 100,000 partitions on 1,000 agents takes under 20 ms",
                "%s from nothing, %s when one joins, %s when half leave"
                        .formatted(millis.stream().map(Numbers::time).toArray()),
                Collections.max(millis) < 20);
    }

    private static double plan(Plan before, List<Member> members) {
        return medianMillis(
                100,
                () -> checkState(Planner.plan(before, Planner.Input.of(before).with(members))
                                .targetOf(0)
                        != null));
    }

    /** In a running group of more than 1,024 partitions. */
    static Verdict lookups(String zooKeeper, String group) {
        String[] keys = IntStream.range(0, 4_096)
                .mapToObj(i -> "customer-" + (100_000 + i))
                .toArray(String[]::new);
        try (OwnerLookup lookup = OwnerLookup.connect(zooKeeper, group)) {
            // Each loop acts on its answers, so that the compiler cannot drop the calls.
            double byNumber = nanosEach(() -> {
                for (int i = 0; i < LOOKUPS; i++) {
                    checkState(lookup.ownerOf(i & 1_023).isPresent());
                }
            });
            double byKey = nanosEach(() -> {
                for (int i = 0; i < LOOKUPS; i++) {
                    checkState(lookup.ownerOfKey(keys[i & 4_095]).isPresent());
                }
            });
            return new Verdict(
                    "An owner lookup takes under 100 ns",
                    "%s ns by partition, %s ns by a 15-character key"
                            .formatted(Numbers.rounded(byNumber), Numbers.rounded(byKey)),
                    Math.max(byNumber, byKey) < 100);
        }
    }

    private static double nanosEach(Runnable lookups) {
        return medianMillis(16, lookups) * 1e6 / LOOKUPS;
    }

    /** The first half of the rounds warms up. */
    private static double medianMillis(int rounds, Runnable job) {
        double[] millis = new double[rounds];
        for (int round = 0; round < rounds; round++) {
            long started = System.nanoTime();
            job.run();
            millis[round] = (System.nanoTime() - started) / 1e6;
        }
        return Quantiles.median().compute(Arrays.copyOfRange(millis, rounds / 2, rounds));
    }
}
