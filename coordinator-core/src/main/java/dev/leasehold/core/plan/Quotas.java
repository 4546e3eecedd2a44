package dev.leasehold.core.plan;

import dev.leasehold.core.model.Profile;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/** How many partitions each seat should have, by tier, weight, maximum, pins and revision. */
final class Quotas {
    private final Share[] shares;

    private Quotas(Share[] shares) {
        this.shares = shares;
    }

    /** The fair quotas that are nearest to what the seats hold. */
    static Quotas fair(Seating seating, Placement placement) {
        if (IntStream.range(0, seating.size()).anyMatch(seating::isReserved)) {
            // Leaving the absent out shifts the rounding for the others, which must not move what was fair with them.
            Quotas withAbsent =
                    divide(seating, placement, seat -> seating.works(seat) || seating.isReserved(seat), false);
            if (withAbsent.areMet()) {
                return withAbsent;
            }
        }
        return divide(seating, placement, seating::works, false);
    }

    /** Quotas under which nobody gives a partition up for fairness; only those without an agent are dealt out. */
    static Quotas calm(Seating seating, Placement placement) {
        Quotas fair = fair(seating, placement);
        boolean takesAway =
                Arrays.stream(fair.shares).anyMatch(share -> share.quota < Math.min(share.held, share.most));
        return takesAway ? divide(seating, placement, seating::works, true) : fair;
    }

    private static Quotas divide(Seating seating, Placement placement, IntPredicate takesPart, boolean calm) {
        Share[] shares = new Share[seating.size()];
        SortedMap<Integer, List<Share>> tiers = new TreeMap<>();
        int loose = placement.loose();
        for (int seat = 0; seat < shares.length; seat++) {
            Profile profile = seating.profile(seat);
            Share share = new Share(profile, placement.load(seat));
            shares[seat] = share;
            if (takesPart.test(seat)) {
                int pinned = placement.pinned(seat);
                share.most = profile.maxPartitions();
                share.least = calm ? Math.min(share.held, share.most) : pinned;
                loose += (seating.works(seat) ? pinned : share.held) - share.least;
                tiers.computeIfAbsent(profile.tier(), unused -> new ArrayList<>())
                        .add(share);
            } else {
                share.fix(share.held);
            }
        }
        for (List<Share> tier : tiers.values()) {
            int least = tier.stream().mapToInt(share -> share.least).sum();
            int taken =
                    Math.min(loose, tier.stream().mapToInt(share -> share.most).sum() - least);
            divideTier(tier, least + taken);
            loose -= taken;
        }
        return new Quotas(shares);
    }

    /**
     * The revision of the newest agent is the one being rolled out, which makes a rollback a deploy like any other.
     * Agents of other revisions are about to go, so they gain nothing, unless that would load an up-to-date agent with
     * more than twice its share, as when a lone canary outlives a scale-in.
     */
    private static void divideTier(List<Share> tier, int total) {
        Share.divide(tier, total);
        String newest = tier.get(tier.size() - 1).profile.revision();
        if (tier.stream()
                .allMatch(share ->
                        share.quota <= share.held || share.profile.revision().equals(newest))) {
            return;
        }
        List<Share> capped = new ArrayList<>();
        tier.forEach(share -> capped.add(new Share(share.profile, share.held)));
        // Caps depend on what is held, so repeat until the result would survive being planned again.
        for (boolean changed = true; changed; ) {
            for (int i = 0; i < tier.size(); i++) {
                Share fair = tier.get(i);
                Share share = capped.get(i);
                int allowance = fair.profile.revision().equals(newest) ? 2 * fair.ceiling : 0;
                share.least = fair.least;
                share.most = Math.min(fair.most, Math.max(share.held, allowance));
            }
            if (capped.stream().mapToInt(share -> share.most).sum() < total) {
                for (int i = 0; i < tier.size(); i++) {
                    capped.get(i).least = capped.get(i).most;
                    capped.get(i).most = tier.get(i).most;
                }
            }
            Share.divide(capped, total);
            changed = capped.stream().anyMatch(share -> share.quota != share.held);
            capped.forEach(share -> share.held = share.quota);
        }
        for (int i = 0; i < tier.size(); i++) {
            tier.get(i).fix(capped.get(i).quota);
        }
    }

    int of(int seat) {
        return shares[seat].quota;
    }

    /** Whether every seat holds its quota already. */
    boolean areMet() {
        return Arrays.stream(shares).allMatch(share -> share.quota == share.held);
    }

    /** The fewest that the seat has in any fair plan. */
    int floor(int seat) {
        return shares[seat].floor;
    }

    /** The most that the seat has in any fair plan. */
    int ceiling(int seat) {
        return shares[seat].ceiling;
    }
}
