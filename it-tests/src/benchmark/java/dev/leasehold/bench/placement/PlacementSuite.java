package dev.leasehold.bench.placement;

import static com.google.common.base.Preconditions.checkState;

import com.google.common.math.Quantiles;
import dev.leasehold.admin.Admin;
import dev.leasehold.admin.GroupAdmin;
import dev.leasehold.admin.GroupExport;
import dev.leasehold.admin.GroupSpec;
import dev.leasehold.admin.GroupState;
import dev.leasehold.admin.Operation;
import dev.leasehold.agent.Agent;
import dev.leasehold.bench.suite.Figure;
import dev.leasehold.bench.suite.Numbers;
import dev.leasehold.bench.suite.Options;
import dev.leasehold.bench.suite.Results;
import dev.leasehold.bench.suite.Suite;
import dev.leasehold.bench.suite.Verdict;
import dev.leasehold.core.model.Incarnation;
import dev.leasehold.core.model.Limits;
import dev.leasehold.core.model.Profile;
import dev.leasehold.core.model.Settings;
import dev.leasehold.core.plan.Member;
import dev.leasehold.core.plan.Plan;
import dev.leasehold.core.plan.Planner;
import dev.leasehold.it.support.ZooKeeperEnsemble;
import dev.leasehold.lookup.OwnerLookup;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;

/** The planner at its limits, owner lookups, and operators' commands on a small and a full group. */
public final class PlacementSuite implements Suite {
    private static final String TABLE = "Placement";
    private static final int LOOKUPS = 1 << 20;

    @Override
    public String name() {
        return "placement";
    }

    @Override
    public void measure(String part, Options options, Results results) throws Exception {
        planning(results);
        try (ZooKeeperEnsemble zooKeeper = ZooKeeperEnsemble.start(1, Options.JVM, Duration.ZERO);
                Admin admin = Admin.connect(zooKeeper.connectString())) {
            lookups(zooKeeper.connectString(), admin, results);
            names(admin, 3_000, results);
            if (!options.quick()) {
                names(admin, Limits.PARTITIONS - 100, results);
            }
        }
    }

    private static void planning(Results results) {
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
        double slowest = Collections.max(List.of(
                plan("from nothing", empty, all, results),
                plan("one joins", most, all, results),
                plan("half leave", full, all.subList(0, all.size() / 2), results)));
        results.add(new Verdict(
                "Planning 100,000 partitions on 1,000 weighted agents takes under 20 ms",
                Numbers.rounded(slowest) + " ms",
                slowest < 20));
    }

    private static double plan(String what, Plan before, List<Member> members, Results results) {
        double millis = medianMillis(
                100,
                round ->
                        checkState(Planner.plan(before, Planner.Input.of(before).with(members))
                                        .targetOf(0)
                                != null));
        results.add(new Figure(TABLE, "Planning 100,000×1,000: " + what, millis, "ms"));
        return millis;
    }

    private static void lookups(String address, Admin admin, Results results) throws InterruptedException {
        List<Agent> agents = IntStream.range(0, 16)
                .mapToObj(i -> Agent.builder()
                        .connect(address)
                        .group("lookups")
                        .initialPartitions(1_024)
                        .listener(lease -> {})
                        .build())
                .toList();
        try {
            agents.forEach(Agent::start);
            admin.waitUntil("lookups", group -> group.state() == GroupState.STABLE, Duration.ofMinutes(1));
            String[] keys = IntStream.range(0, 4_096)
                    .mapToObj(i -> "customer-" + (100_000 + i))
                    .toArray(String[]::new);
            try (OwnerLookup lookup = OwnerLookup.connect(address, "lookups")) {
                // Each loop acts on its answers, so that the compiler cannot drop the calls.
                double byNumber = 1e6
                        / LOOKUPS
                        * medianMillis(16, round -> {
                            for (int i = 0; i < LOOKUPS; i++) {
                                checkState(lookup.ownerOf(i & 1_023).isPresent());
                            }
                        });
                double byKey = 1e6
                        / LOOKUPS
                        * medianMillis(16, round -> {
                            for (int i = 0; i < LOOKUPS; i++) {
                                checkState(lookup.ownerOfKey(keys[i & 4_095]).isPresent());
                            }
                        });
                results.add(new Figure(TABLE, "Owner of a partition", byNumber, "ns"));
                results.add(new Figure(TABLE, "Owner of a 15-character key", byKey, "ns"));
                results.add(new Verdict(
                        "An owner lookup takes under 100 ns",
                        Numbers.rounded(byKey) + " ns",
                        Math.max(byNumber, byKey) < 100));
            }
        } finally {
            agents.forEach(Agent::close);
        }
    }

    private static void names(Admin admin, int count, Results results) {
        String name = "names-" + count;
        admin.createGroup(name, GroupSpec.named());
        GroupAdmin group = admin.group(name);
        List<String> names =
                IntStream.range(0, count).mapToObj(i -> "tenant-" + i).toList();
        Map<String, Double> millis = new LinkedHashMap<>();
        millis.put("add all", medianMillis(1, round -> group.apply(Operation.add(names), "benchmark")));
        millis.put(
                "add one",
                medianMillis(10, round -> group.apply(Operation.add(List.of("extra-" + round)), "benchmark")));
        millis.put("pause one", medianMillis(10, round -> group.apply(Operation.pause(names.get(round)), "benchmark")));
        millis.put("export", medianMillis(1, round -> group.export()));
        GroupExport export = group.export();
        millis.put(
                "import", medianMillis(1, round -> admin.group(name + "-copy").importFrom(export)));
        millis.forEach(
                (what, value) -> results.add(new Figure(TABLE, "%,d names: %s".formatted(count, what), value, "ms")));
    }

    /** The first half of the rounds warms up. */
    private static double medianMillis(int rounds, IntConsumer job) {
        double[] millis = new double[rounds];
        for (int round = 0; round < rounds; round++) {
            long started = System.nanoTime();
            job.accept(round);
            millis[round] = (System.nanoTime() - started) / 1e6;
        }
        return Quantiles.median().compute(Arrays.copyOfRange(millis, rounds / 2, rounds));
    }
}
