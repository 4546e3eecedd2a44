package dev.leasehold.core.protocol;

import static java.util.Objects.requireNonNullElseGet;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import dev.leasehold.core.model.Incarnation;
import dev.leasehold.core.model.LeaseholdException;
import dev.leasehold.core.model.Limits;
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
import org.jspecify.annotations.Nullable;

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
    private final Newcomers profiles;

    private int seat = -1;
    private boolean busy;
    private boolean watching;
    private long listAt = Turn.NEVER;
    private @Nullable Incarnation arrivedAs;
    private @Nullable Turnover turnover;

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
        profiles = new Newcomers(exchange);
    }

    /** This agent's place among the plan's living members, or -1. */
    int seat() {
        return seat;
    }

    void follow(Plan plan) {
        boolean wasSeated = seat >= 0;
        seat = Iterables.indexOf(plan.living(), member -> member.incarnation().equals(membership.self()));
        turnover = null;
        if (seat < 0) {
            if (!busy && arrivedAs != null && arrivedAs.equals(membership.self())) {
                listAt = turn.now();
            }
            return;
        }
        if (!wasSeated) {
            arrivedAs = membership.self();
            listAt = Turn.NEVER;
        }
        if (isSenior() && !watching) {
            listInTurn();
        }
    }

    /** The join's own reply mostly tells whether this agent is alone or behind others, which spares it a listing. */
    private void arrive(Plan plan, Incarnation self) {
        arrivedAs = self;
        List<Incarnation> members = new ArrayList<>(Lists.transform(plan.living(), Member::incarnation));
        int ahead = membership.othersAtJoin() - members.size();
        if (ahead == 0 && self.sequence() == plan.nextSequence()) {
            members.add(self);
            compare(members);
        } else {
            listBy(turn.now() + (ahead > 0 ? stepInNanos(ahead) : 0));
        }
    }

    void departed(boolean evictedHere) {
        if (evictedHere) {
            listBy(turn.now());
        } else {
            listInTurn();
        }
    }

    /** The watch on the member list fired, or cannot be trusted. */
    void invalidate() {
        watching = false;
        if (isSenior() || seat < 0) {
            listInTurn();
        }
    }

    /** How long this agent lets older ones go first; jittered so that those at the cap do not come all at once. */
    long stepInNanos(int rank) {
        long delay = Math.min(STEP_IN * (rank + 1), config.renewalIntervalNanos());
        return delay + Math.floorMod(config.nonce(), delay / 2);
    }

    void advance() {
        Plan plan = planning.plan();
        Incarnation self = membership.self();
        if (!busy && seat < 0 && plan != null && self != null && !self.equals(arrivedAs)) {
            arrive(plan, self);
        }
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
        if (plan == null || self == null) {
            // Getting either leads to follow(), which lists again.
            return;
        }
        if (!listing.contains(self)) {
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
        profiles.retain(newcomers, self, config.profile());
        if (newcomers.isEmpty() && members.size() == planned.size()) {
            turnover = null;
            return;
        }
        Turnover change = turnover == null ? new Turnover(turn.now()) : turnover;
        turnover = change;
        change.saw(members, newcomers.size(), turn.now());

        int rank = seat < 0 ? newcomers.indexOf(self) : seat + 1;
        long quiet = change.quietNanos(plan, seat < 0 ? membership.joinNanos() : 0);
        long wait = planning.owesEviction() ? 0 : rank == 0 ? quiet : 2 * quiet + stepInNanos(rank);
        long planAt = change.quietSince(config.leaseNanos()) + wait;
        if (turn.now() < planAt) {
            listBy(rank == 0 ? Math.min(planAt, turn.now() + wait / 2) : planAt);
            if (rank == 0) {
                readProfiles(newcomers, () -> {});
            }
        } else if (mayReplace(plan)) {
            readProfiles(newcomers, () -> {
                if (mayReplace(plan)) {
                    propose(members, planned);
                }
            });
        }
    }

    /**
     * The members must have been listed after the plan was read, and from a server that had it, or a newer member
     * could be planned away. If they were not, they are listed again.
     */
    private boolean mayReplace(Plan basis) {
        Plan latest = planning.plan();
        boolean renewing = membership.tenure() != null;
        if (renewing && planning.isReady() && latest != null && latest.epoch() == basis.epoch()) {
            return true;
        }
        listBy(turn.now() + (renewing ? Turn.millis(1) : STEP_IN));
        return false;
    }

    private void readProfiles(List<Incarnation> newcomers, Runnable then) {
        busy = true;
        profiles.read(newcomers, complete -> {
            busy = false;
            if (complete) {
                then.run();
            } else {
                listBy(turn.now());
            }
        });
    }

    private void propose(List<Incarnation> listing, Map<Incarnation, Member> planned) {
        List<Member> members = listing.stream()
                .map(member -> requireNonNullElseGet(planned.get(member), () -> profiles.member(member)))
                .toList();
        busy = true;
        planning.propose(members, stands -> {
            busy = false;
            if (!stands) {
                listBy(turn.now());
            }
        });
    }

    private void listInTurn() {
        listBy(turn.now() + stepInNanos(Math.max(0, Math.min(seat, 4))));
    }

    private void listBy(long at) {
        listAt = Math.min(listAt, at);
    }

    private boolean isSenior() {
        return seat >= 0 && seat < SENIORS;
    }
}
