package dev.leasehold.core.plan;

import dev.leasehold.core.model.Profile;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;

/** How many partitions each seat should have, by tier, weight, maximum, pins and revision. */
final class Quotas {
    private final Share[] shares;

    private Quotas(Share[] shares) {
        this.shares = shares;
    }

    /** With {@code calm}, nobody gives a partition up for fairness; only those without an agent are dealt out. */
    static Quotas of(Seating seating, Placement placement, boolean calm) {
        Share[] shares = new Share[seating.size()];
        SortedMap<Integer, List<Share>> tiers = new TreeMap<>();
        int loose = placement.loose();
        for (int seat = 0; seat < shares.length; seat++) {
            Profile profile = seating.profile(seat);
            shares[seat] = new Share(profile, placement.load(seat));
            if (seating.works(seat)) {
                int pinned = placement.pinned(seat);
                shares[seat].most = profile.maxPartitions();
                shares[seat].least = calm ? Math.min(placement.load(seat), profile.maxPartitions()) : pinned;
                loose -= shares[seat].least - pinned;
                tiers.computeIfAbsent(profile.tier(), unused -> new ArrayList<>())
                        .add(shares[seat]);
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
        if (tier.stream().allMatch(share -> share.profile.revision().equals(newest))) {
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

    /** Whether a fair plan could have the seat at this load. */
    boolean allows(int seat, int load) {
        return load >= shares[seat].floor && load <= shares[seat].ceiling;
    }
}
