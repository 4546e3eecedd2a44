package dev.leasehold.core.plan;

import dev.leasehold.core.model.Pin;
import dev.leasehold.core.model.Profile;
import dev.leasehold.core.model.Settings;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * What a plan must be, worked out naively and with none of the planner's code: shares by bisection in floating point,
 * and the fewest moves by trying every way of rounding them.
 */
final class Reference {
    private static final double SLACK = 1e-7;

    final List<Profile> workers;
    final Map<Integer, String> pinned = new HashMap<>();

    /** The partitions that should be worked if there is room. */
    final List<Integer> wanted = new ArrayList<>();

    private final Map<String, Double> shares = new HashMap<>();

    Reference(Settings settings, List<Member> members) {
        workers = members.stream()
                .map(Member::profile)
                .filter(profile -> !settings.drained().contains(profile.id()))
                .toList();
        settings.active().minus(settings.paused()).stream().forEach(partition -> {
            Pin pin = settings.pins().get(partition);
            boolean holds = pin != null
                    && workers.stream()
                            .anyMatch(
                                    worker -> worker.id().equals(pin.agent()) && pins(worker) < worker.maxPartitions());
            if (holds) {
                pinned.put(partition, pin.agent());
            }
            if (holds || pin == null || !pin.strict()) {
                wanted.add(partition);
            }
        });
        int left = wanted.size() - pinned.size();
        for (List<Profile> tier : tiers()) {
            int pins = tier.stream().mapToInt(this::pins).sum();
            int total = Math.min(
                    pins + left, tier.stream().mapToInt(Profile::maxPartitions).sum());
            left -= total - pins;
            double low = 0;
            double high = total;
            for (int step = 0; step < 60; step++) {
                double level = (low + high) / 2;
                if (tier.stream().mapToDouble(worker -> share(worker, level)).sum() < total) {
                    low = level;
                } else {
                    high = level;
                }
            }
            for (Profile worker : tier) {
                shares.put(worker.id(), share(worker, high));
            }
        }
    }

    int floor(Profile worker) {
        return (int) Math.floor(shares.get(worker.id()) + SLACK);
    }

    int ceiling(Profile worker) {
        return (int) Math.ceil(shares.get(worker.id()) - SLACK);
    }

    int placed() {
        return total(workers);
    }

    /** The most partitions that any fair plan leaves with the agent that had them. */
    int mostKept(Plan before) {
        int kept = (int) pinned.keySet().stream()
                .filter(partition -> pinned.get(partition).equals(Fleet.idAt(before, partition)))
                .count();
        for (List<Profile> tier : tiers()) {
            kept += mostKept(before, tier, total(tier));
        }
        return kept;
    }

    private int mostKept(Plan before, List<Profile> rest, int total) {
        if (rest.isEmpty()) {
            return total == 0 ? 0 : Integer.MIN_VALUE / 2;
        }
        Profile worker = rest.get(0);
        int held = (int) wanted.stream()
                .filter(partition ->
                        !pinned.containsKey(partition) && worker.id().equals(Fleet.idAt(before, partition)))
                .count();
        return IntStream.rangeClosed(floor(worker), ceiling(worker))
                .map(load -> Math.min(held, load - pins(worker))
                        + mostKept(before, rest.subList(1, rest.size()), total - load))
                .max()
                .orElseThrow();
    }

    private int total(List<Profile> some) {
        return (int) Math.round(
                some.stream().mapToDouble(worker -> shares.get(worker.id())).sum());
    }

    private double share(Profile worker, double level) {
        return Math.max(pins(worker), Math.min(worker.maxPartitions(), level * worker.weight()));
    }

    private int pins(Profile worker) {
        return Collections.frequency(pinned.values(), worker.id());
    }

    private Collection<List<Profile>> tiers() {
        return workers.stream()
                .collect(Collectors.groupingBy(Profile::tier, TreeMap::new, Collectors.toList()))
                .values();
    }
}
