package dev.leasehold.core.protocol;

import dev.leasehold.core.model.Incarnation;
import dev.leasehold.core.model.LeaseholdException;
import dev.leasehold.core.model.MemberState;
import dev.leasehold.core.store.Key;
import dev.leasehold.core.store.Op;
import dev.leasehold.core.store.Reply;
import dev.leasehold.core.store.Request;
import java.util.HashSet;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Joins, renews and retires. One unconditional write to the member's node renews all its leases. */
final class Membership {
    private final Turn turn;
    private final Exchange exchange;
    private final AgentConfig config;
    private final Consumer<LeaseholdException> onFatal;

    private @Nullable Incarnation self;
    private @Nullable Tenure tenure;
    private List<Integer> asks = List.of();
    private boolean writing;
    private boolean retiring;
    private long renewAt = Long.MIN_VALUE;
    private long acknowledgedAt;
    private long joinNanos;
    private int othersAtJoin;
    private boolean interrupted;
    private long gapEndedAt = Long.MIN_VALUE;
    private String trouble = "joining the group";

    Membership(Turn turn, Exchange exchange, AgentConfig config, Consumer<LeaseholdException> onFatal) {
        this.turn = turn;
        this.exchange = exchange;
        this.config = config;
        this.onFatal = onFatal;
    }

    @Nullable
    Incarnation self() {
        return self;
    }

    /** The tenure that new leases belong to, or null while none can start. */
    @Nullable
    Tenure tenure() {
        if (tenure != null && !tenure.isValidAt(turn.now())) {
            tenure = null;
        }
        return tenure;
    }

    /** Why there is no tenure. */
    String trouble() {
        return trouble;
    }

    /** Whether this agent's own renewals are on time, so that another's silence says something about that other. */
    boolean isSteady() {
        return tenure() != null && !isInGap();
    }

    /** When renewals last resumed after being late. */
    long gapEndedAt() {
        return gapEndedAt;
    }

    /** How long the store took over this agent's join. */
    long joinNanos() {
        return joinNanos;
    }

    /** How many other members the store had when this agent joined. */
    int othersAtJoin() {
        return othersAtJoin;
    }

    boolean hasRetired() {
        return retiring && self == null && !writing;
    }

    void advance() {
        Tenure current = tenure();
        if (current != null) {
            turn.wakeBy(current.deadline());
        }
        if (retiring) {
            if (self != null && !writing) {
                bury(self);
            }
        } else if (!writing && turn.isDue(renewAt)) {
            write();
        }
    }

    void renewNow() {
        renewAt = turn.now();
    }

    void disconnected() {
        interrupted = self != null;
        renewNow();
    }

    /** Publishes the partitions that this agent is waiting for; at once if there are new ones. */
    void ask(List<Integer> partitions) {
        if (!new HashSet<>(asks).containsAll(partitions)) {
            renewNow();
        }
        asks = partitions;
    }

    /** Ends every lease, then the membership. */
    void retire() {
        retiring = true;
        endTenure();
    }

    /** Removes members made by joins of this agent whose replies were lost. They never held a lease. */
    void buryGhosts(List<Incarnation> members) {
        members.stream()
                .filter(this::isGhost)
                .forEach(ghost -> exchange.send(Request.Write.bury(ghost, Op.ANY_VERSION), reply -> {}));
    }

    boolean isGhost(Incarnation member) {
        return self != null && member.nonce() == config.nonce() && !member.equals(self);
    }

    private void write() {
        // The write is applied no earlier than now, and whoever evicts starts counting no earlier than that.
        long sentAt = turn.now();
        MemberState state = new MemberState(config.profile(), config.address(), asks);
        Request request = self == null
                ? new Request.Join(config.headerVersion(), (int) config.lease().toMillis(), config.nonce(), state)
                : Request.Write.of(new Op.Update<>(new Key.OfMember(self), state, Op.ANY_VERSION));
        writing = true;
        renewAt = sentAt + config.renewalIntervalNanos();
        exchange.send(request, reply -> {
            writing = false;
            if (reply instanceof Reply.Lost lost) {
                trouble = lost.cause();
                disconnected();
            } else if (reply instanceof Reply.Rejected) {
                rejected();
            } else {
                acknowledged(reply, sentAt);
            }
        });
    }

    private void acknowledged(Reply reply, long sentAt) {
        if (reply instanceof Reply.Joined joined) {
            self = joined.incarnation();
            joinNanos = turn.now() - sentAt;
            othersAtJoin = joined.others();
        } else if (isInGap()) {
            gapEndedAt = turn.now();
        }
        interrupted = false;
        acknowledgedAt = turn.now();
        trouble = "no renewal was acknowledged in time";
        long until = sentAt + config.validityNanos();
        Tenure current = tenure();
        if (current != null) {
            current.extend(turn.now(), until);
        } else if (!retiring) {
            tenure = new Tenure(until);
        }
    }

    private void rejected() {
        if (self == null) {
            onFatal.accept(new LeaseholdException(
                    LeaseholdException.Kind.NOT_FOUND, "the group was deleted, or sealed for a move"));
            return;
        }
        // Evicted, or deleted by hand. In the second case there is no tombstone yet, and others would wait without it.
        endTenure();
        exchange.send(Request.Write.of(new Op.Create<>(new Key.Tombstone(self), Key.Mark.MARK)), reply -> {});
        trouble = "this agent was evicted and is joining again";
        self = null;
        renewNow();
    }

    private void bury(Incarnation member) {
        writing = true;
        exchange.send(Request.Write.bury(member, Op.ANY_VERSION), reply -> {
            writing = false;
            if (!(reply instanceof Reply.Lost)) {
                self = null;
            }
        });
    }

    private void endTenure() {
        if (tenure != null) {
            tenure.end();
        }
    }

    private boolean isInGap() {
        return interrupted || turn.now() - acknowledgedAt > config.renewalIntervalNanos() + config.patienceNanos();
    }
}
