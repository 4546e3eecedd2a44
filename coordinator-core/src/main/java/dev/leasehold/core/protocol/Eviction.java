package dev.leasehold.core.protocol;

import com.google.common.collect.Lists;
import dev.leasehold.core.model.Incarnation;
import dev.leasehold.core.model.MemberState;
import dev.leasehold.core.plan.Member;
import dev.leasehold.core.plan.Plan;
import dev.leasehold.core.store.Key;
import dev.leasehold.core.store.Reply;
import dev.leasehold.core.store.Request;
import dev.leasehold.core.store.Stored;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Watches the next members in the ring, and evicts one that has not renewed for its lease duration.
 *
 * <p>The delete is made at the version that was seen all that time. It fails if the member renewed, so the tombstone
 * created with it proves that the member's leases have lapsed, however stale the reads were.
 */
final class Eviction {
    private static final int NEIGHBOURS = 2;
    /** A new plan changes the ring; setting up its watches waits this long, to stay out of the way of the claims. */
    private static final long AFTER_THE_CLAIMS = Turn.millis(15);

    /** Hears of members that are no longer in the store. */
    interface Listener {
        void departed(Incarnation member, boolean evictedHere);
    }

    /** A member's version, and since when it has been seen. */
    private static final class Sighting {
        final int version;
        final long since;
        final boolean followsAnother;
        boolean presumed;
        boolean evicting;

        Sighting(int version, long since, boolean followsAnother) {
            this.version = version;
            this.since = since;
            this.followsAnother = followsAnother;
        }
    }

    private final Turn turn;
    private final Exchange exchange;
    private final Membership membership;
    private final Listener listener;
    private final Map<Incarnation, Watched<MemberState>> neighbours = new LinkedHashMap<>();
    private final Map<Incarnation, Sighting> sightings = new LinkedHashMap<>();

    /** The other members, starting after this one. */
    private final List<Incarnation> ring = new ArrayList<>();

    private int nextSequence = Integer.MAX_VALUE;
    private int scansInFlight;
    private long scanAt = Long.MIN_VALUE;
    private long watchAt = Long.MIN_VALUE;

    Eviction(Turn turn, Exchange exchange, Membership membership, Listener listener) {
        this.turn = turn;
        this.exchange = exchange;
        this.membership = membership;
        this.listener = listener;
    }

    void follow(Plan plan) {
        Incarnation self = membership.self();
        ring.clear();
        if (self != null) {
            int older = 0;
            for (Member member : plan.living()) {
                int order = member.incarnation().compareTo(self);
                if (order != 0) {
                    ring.add(member.incarnation());
                    older += order < 0 ? 1 : 0;
                }
            }
            Collections.rotate(ring, -older);
        }
        sightings.keySet().removeIf(member -> !plan.listsAsLiving(member));
        chooseNeighbours();
        if (turn.now() > watchAt) {
            // A newcomer's neighbours have other watchers, or are starting too.
            watchAt = turn.now() + (sightings.isEmpty() ? 2 : 1) * AFTER_THE_CLAIMS;
        }
        neighbours.keySet().stream()
                .filter(member -> member.sequence() >= nextSequence)
                .forEach(member -> sightings.computeIfAbsent(member, unused -> justJoined()));
        nextSequence = plan.nextSequence();
    }

    /** A member's node starts at version 0, so a newcomer's timer need not wait for the first read of it. */
    private Sighting justJoined() {
        Sighting sighting = new Sighting(0, turn.now(), false);
        sighting.presumed = true;
        return sighting;
    }

    void changed(Incarnation member) {
        Watched<MemberState> watched = neighbours.get(member);
        if (watched != null) {
            watched.invalidate();
        }
    }

    void disconnected() {
        neighbours.values().forEach(Watched::invalidate);
    }

    void advance() {
        if (!neighbours.values().stream().allMatch(Watched::isCurrent) && turn.isDue(watchAt)) {
            neighbours.values().forEach(Watched::refresh);
        }
        if (!membership.isSteady()) {
            return;
        }
        if (neighbours.keySet().stream().noneMatch(this::isQuiet)) {
            // The timers further along are needed until the neighbours prove alive, not only until they are replaced.
            if (sightings.size() > neighbours.size()
                    && neighbours.keySet().stream().allMatch(this::isRenewing)) {
                sightings.keySet().retainAll(neighbours.keySet());
            }
            return;
        }
        if (scansInFlight == 0 && turn.isDue(scanAt)) {
            scan();
        }
        sightings.forEach((member, sighting) -> {
            // After a gap of this agent's own, the other may have been cut off too, and needs time to reconnect.
            long silentSince = Math.max(sighting.since, membership.gapEndedAt() + member.leaseNanos() / 2);
            if (!sighting.evicting && turn.isDue(silentSince + member.leaseNanos())) {
                evict(member, sighting);
            }
        });
    }

    private boolean isQuiet(Incarnation member) {
        Sighting sighting = sightings.get(member);
        return sighting != null
                && turn.isDue(Math.max(sighting.since, membership.gapEndedAt()) + member.leaseNanos() / 2);
    }

    private boolean isRenewing(Incarnation member) {
        Sighting sighting = sightings.get(member);
        return sighting != null && sighting.followsAnother && !isQuiet(member);
    }

    /** Reads on along the ring, up to a few renewing members, so that after a mass death the timers run side by side. */
    private void scan() {
        Set<Incarnation> reach = new LinkedHashSet<>();
        int renewing = 0;
        for (int next = 0; next < ring.size() && renewing < NEIGHBOURS; next++) {
            Incarnation member = ring.get(next);
            reach.add(member);
            renewing += isRenewing(member) ? 1 : 0;
        }
        sightings.keySet().retainAll(reach);
        scanAt = turn.now() + ring.get(0).leaseNanos() / 4;
        turn.wakeBy(scanAt);
        for (List<Key.OfMember> keys :
                Lists.partition(reach.stream().map(Key.OfMember::new).toList(), Request.Read.MOST_KEYS)) {
            scansInFlight++;
            exchange.send(new Request.Read(keys), reply -> {
                scansInFlight--;
                if (reply instanceof Reply.Values values) {
                    keys.forEach(key -> scanned(key.incarnation(), values.get(key)));
                }
            });
        }
    }

    /** A renewal that only a scan reveals means that the watch on it was lost. */
    private void scanned(Incarnation member, @Nullable Stored<MemberState> stored) {
        Sighting earlier = sightings.get(member);
        if (earlier != null && stored != null && earlier.version != stored.version()) {
            changed(member);
        }
        saw(member, stored);
    }

    private void saw(Incarnation member, @Nullable Stored<MemberState> stored) {
        if (!ring.contains(member)) {
            return;
        }
        Sighting earlier = sightings.get(member);
        if (stored == null) {
            departed(member, false);
        } else if (earlier == null || earlier.version != stored.version()) {
            sightings.put(member, new Sighting(stored.version(), turn.now(), earlier != null && !earlier.presumed));
        } else {
            earlier.presumed = false;
        }
    }

    private void evict(Incarnation member, Sighting sighting) {
        sighting.evicting = true;
        exchange.send(Request.Write.bury(member, sighting.version), reply -> {
            sighting.evicting = false;
            if (reply instanceof Reply.Written) {
                departed(member, true);
            } else if (reply instanceof Reply.Rejected) {
                sightings.remove(member, sighting);
                changed(member);
            }
        });
    }

    private void departed(Incarnation member, boolean evictedHere) {
        ring.remove(member);
        sightings.remove(member);
        chooseNeighbours();
        listener.departed(member, evictedHere);
    }

    private void chooseNeighbours() {
        List<Incarnation> nearest = ring.subList(0, Math.min(NEIGHBOURS, ring.size()));
        neighbours.keySet().retainAll(nearest);
        for (Incarnation member : nearest) {
            neighbours.computeIfAbsent(
                    member, unused -> new Watched<>(exchange, new Key.OfMember(member), stored -> saw(member, stored)));
        }
    }
}
