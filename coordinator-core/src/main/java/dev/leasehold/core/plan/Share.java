package dev.leasehold.core.plan;

import dev.leasehold.core.model.Profile;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** One agent's part in dividing a number of partitions by weight, between bounds. */
final class Share {
    final Profile profile;
    int held;
    int least;
    int most;

    int floor;
    int ceiling;
    int quota;
    private long remainder;

    Share(Profile profile, int held) {
        this.profile = profile;
        this.held = held;
    }

    /** Sets the quotas so that they add up to {@code total}, which must lie between the sums of the bounds. */
    static void divide(List<Share> shares, int total) {
        List<Share> open = new ArrayList<>(shares);
        long rest = total;
        while (!open.isEmpty()) {
            long weight =
                    open.stream().mapToLong(share -> share.profile.weight()).sum();
            long shortfall = 0;
            long excess = 0;
            for (Share share : open) {
                shortfall += Math.max(0, share.shortfall(rest, weight));
                excess += Math.max(0, share.excess(rest, weight));
            }
            if (shortfall == 0 && excess == 0) {
                round(open, rest, weight);
                return;
            }
            // Those on the side that is further out stay at their bound however the rest is divided.
            boolean raise = shortfall >= excess;
            List<Share> stillOpen = new ArrayList<>();
            long given = 0;
            for (Share share : open) {
                if ((raise ? share.shortfall(rest, weight) : share.excess(rest, weight)) > 0) {
                    share.fix(raise ? share.least : share.most);
                    given += share.quota;
                } else {
                    stillOpen.add(share);
                }
            }
            rest -= given;
            open = stillOpen;
        }
    }

    /** Rounds up first for those who already hold more, since each of them saves a move. */
    private static void round(List<Share> shares, long total, long weight) {
        long spare = total;
        for (Share share : shares) {
            long scaled = total * share.profile.weight();
            share.fix((int) (scaled / weight));
            share.remainder = scaled % weight;
            share.ceiling += share.remainder > 0 ? 1 : 0;
            spare -= share.quota;
        }
        shares.stream()
                .filter(share -> share.remainder > 0)
                .sorted(Comparator.<Share, Boolean>comparing(share -> share.held <= share.floor)
                        .thenComparingLong(share -> -share.remainder))
                .limit(spare)
                .forEach(share -> share.quota++);
    }

    void fix(int count) {
        floor = count;
        ceiling = count;
        quota = count;
    }

    // Both are scaled by the total weight, to stay in whole numbers.

    private long shortfall(long total, long weight) {
        return least * weight - total * profile.weight();
    }

    private long excess(long total, long weight) {
        return total * profile.weight() - most * weight;
    }
}
