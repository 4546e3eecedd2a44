package dev.leasehold.core.protocol;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import dev.leasehold.core.model.Incarnation;
import dev.leasehold.core.model.LeaseholdException;
import dev.leasehold.core.model.Limits;
import dev.leasehold.core.model.Profile;
import dev.leasehold.core.plan.Member;
import dev.leasehold.core.plan.Plan;
import dev.leasehold.core.store.Key;
import dev.leasehold.core.store.Reply;
import dev.leasehold.core.store.Request;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/**
 * Brings the plan's members in line with the store's.
 *
 * <p>Whoever changes the membership knows first, so it plans: a newcomer for its join, an evictor for its eviction. In
 * a burst of joins, the oldest newcomer waits for quiet and plans for all. Only the two oldest agents watch the member
 * list; they, and anyone else who notices a difference, step in after a short delay, so a frozen agent holds nobody up.
 */
final class Census {
    private static final int SENIORS = 2;
    private static final long STEP_IN = Turn.millis(25);

    private final Turn turn;
    private final Exchange exchange;
    private final AgentConfig config;
    private final Membership membership;
    private final Planning planning;
    private final Consumer<LeaseholdException> onFatal;
    private final Map<Incarnation, Profile> profiles = new HashMap<>();

    private int seat = -1;
    private boolean busy;
    private boolean watching;
    private boolean suspicious;
    private boolean evictedSomeone;
    private boolean burst;
    private long listAt = Long.MIN_VALUE;

    private List<Incarnation> lastListing = List.of();
    private long quietSince;
    private long differsSince = Turn.NEVER;

    Census(
            Turn turn,
            Exchange exchange,
            AgentConfig config,
            Membership membership,
            Planning planning,
            Consumer<LeaseholdException> onFatal) {
        this.turn = turn;
        this.exchange = exchange;
        this.config = config;
        this.membership = membership;
        this.planning = planning;
        this.onFatal = onFatal;
    }

    /** This agent's place among the plan's living members, or -1. */
    int seat() {
        return seat;
    }

    void follow(Plan plan) {
        seat = Iterables.indexOf(plan.living(), member -> member.incarnation().equals(membership.self()));
        differsSince = Turn.NEVER;
        if (seat < 0) {
            listAt = busy ? listAt : turn.now();
        } else if (isSenior() && !watching) {
            suspect();
        } else if (!suspicious) {
            listAt = Turn.NEVER;
            inLine();
        }
    }

    void departed(boolean evictedHere) {
        suspect();
        if (evictedHere) {
            evictedSomeone = true;
            listAt = turn.now();
        }
    }

    /** The watch on the member list fired, or cannot be trusted. */
    void invalidate() {
        watching = false;
        if (isSenior() || seat < 0) {
            suspect();
        }
    }

    /** How long this agent lets older ones go first; jittered so that those at the cap do not come all at once. */
    long stepInNanos(int rank) {
        long delay = Math.min(STEP_IN * (rank + 1), config.renewalIntervalNanos());
        return delay + Math.floorMod(config.nonce(), delay / 2);
    }

    void advance() {
        if (busy || !turn.isDue(listAt)) {
            return;
        }
        busy = true;
        listAt = Turn.NEVER;
        watching |= isSenior();
        exchange.send(new Request.ListFolder(Key.Folder.MEMBERS, isSenior()), reply -> {
            busy = false;
            if (reply instanceof Reply.Listing listing) {
                compare(listing.incarnations());
            } else {
                listBy(turn.now() + STEP_IN);
            }
        });
    }

    private void compare(List<Incarnation> listing) {
        Plan plan = planning.plan();
        Incarnation self = membership.self();
        if (plan == null || self == null || !listing.contains(self)) {
            listBy(turn.now() + STEP_IN);
            return;
        }
        membership.buryGhosts(listing);
        List<Incarnation> members = listing.stream()
                .filter(member -> !membership.isGhost(member))
                .limit(Limits.AGENTS)
                .toList();
        if (!members.contains(self)) {
            onFatal.accept(new LeaseholdException(
                    LeaseholdException.Kind.CONFLICT, "the group already has 1,000 agents, which is the limit"));
            return;
        }
        Map<Incarnation, Member> planned = new HashMap<>();
        plan.living().forEach(member -> planned.put(member.incarnation(), member));
        List<Incarnation> newcomers =
                members.stream().filter(member -> !planned.containsKey(member)).toList();
        if (newcomers.isEmpty() && members.size() == planned.size()) {
            inLine();
            return;
        }
        if (!members.equals(lastListing)) {
            lastListing = members;
            quietSince = turn.now();
        }
        differsSince = Math.min(differsSince, turn.now());
        burst |= newcomers.size() > 1 || newcomers.size() == members.size();

        int rank = seat < 0 ? newcomers.indexOf(self) : seat + 1;
        long quiet = burst ? quietNanos(plan) : 0;
        long wait = evictedSomeone ? 0 : rank == 0 ? quiet : 2 * quiet + stepInNanos(rank);
        long planAt = Math.min(quietSince, differsSince + config.leaseNanos()) + wait;
        boolean due = turn.now() >= planAt;
        if (!due) {
            listBy(rank == 0 ? Math.min(planAt, turn.now() + wait / 2) : planAt);
        }
        if (due || rank == 0) {
            profiles.put(self, config.profile());
            readProfiles(newcomers, () -> {
                if (due) {
                    propose(plan, members, planned);
                }
            });
        }
    }

    /** The more partitions a premature plan would move twice, and the longer a burst has run, the longer the wait. */
    private long quietNanos(Plan plan) {
        return Turn.millis(2) + 2_000L * plan.settings().records() + (quietSince - differsSince) / 4;
    }

    private void readProfiles(List<Incarnation> newcomers, Runnable then) {
        List<Key.OfMember> keys = newcomers.stream()
                .filter(member -> !profiles.containsKey(member))
                .limit(Request.Read.MOST_KEYS)
                .map(Key.OfMember::new)
                .toList();
        if (keys.isEmpty()) {
            then.run();
            return;
        }
        busy = true;
        exchange.send(new Request.Read(keys), reply -> {
            busy = false;
            if (reply instanceof Reply.Values values && values.found().size() == keys.size()) {
                keys.forEach(key -> profiles.put(
                        key.incarnation(),
                        requireNonNull(values.get(key)).value().profile()));
                readProfiles(newcomers, then);
            } else {
                listBy(turn.now());
            }
        });
    }

    /** The members must have been listed after the plan was read, or a newer member could be planned away. */
    private void propose(Plan basis, List<Incarnation> listing, Map<Incarnation, Member> planned) {
        Plan latest = planning.plan();
        if (!planning.isReady() || latest == null || latest.epoch() != basis.epoch() || membership.tenure() == null) {
            listBy(turn.now() + Turn.millis(1));
            return;
        }
        List<Member> members = new ArrayList<>();
        for (Incarnation member : listing) {
            Member known = planned.get(member);
            members.add(
                    known != null
                            ? known
                            : new Member(member, requireNonNull(profiles.get(member)), Member.Presence.PRESENT));
        }
        busy = true;
        planning.propose(members, stands -> {
            busy = false;
            evictedSomeone &= !stands || listAt <= turn.now();
            if (!stands) {
                listBy(turn.now());
            }
        });
    }

    private void inLine() {
        suspicious = listAt != Turn.NEVER;
        evictedSomeone &= suspicious;
        burst = false;
        differsSince = Turn.NEVER;
        lastListing = List.of();
        profiles.clear();
    }

    private void suspect() {
        suspicious = true;
        listBy(turn.now() + stepInNanos(Math.max(0, Math.min(seat, 4))));
    }

    private void listBy(long at) {
        listAt = Math.min(listAt, at);
    }

    private boolean isSenior() {
        return seat >= 0 && seat < SENIORS;
    }
}
