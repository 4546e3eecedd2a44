package dev.leasehold.core.protocol;

import dev.leasehold.core.model.Incarnation;
import dev.leasehold.core.model.PartitionSet;
import dev.leasehold.core.model.Settings;
import dev.leasehold.core.plan.HistoryEntry;
import dev.leasehold.core.plan.Member;
import dev.leasehold.core.plan.Plan;
import dev.leasehold.core.plan.Planner;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Reasons to write a plan other than a change of members: handoffs, news for the history, and delays that are over. */
final class Errands {
    /** The errands that one proposal carries. */
    record Batch(Planner.Input input, List<HistoryEntry.Note> notes, Set<Incarnation> evicted, PartitionSet timedOut) {
        boolean mustBeRecorded() {
            return !timedOut.isEmpty();
        }
    }

    private final Turn turn;
    private final String id;
    private final BitSet handOffs = new BitSet();
    private final BitSet timedOut = new BitSet();
    private final Set<Incarnation> evicted = new HashSet<>();
    private final Map<Incarnation, Long> awaitedSince = new LinkedHashMap<>();
    private List<Member> settlingMembers = List.of();
    private long settlingSince;

    Errands(Turn turn, String id) {
        this.turn = turn;
        this.id = id;
    }

    void handOff(int partition) {
        handOffs.set(partition);
    }

    void timedOut(int partition) {
        timedOut.set(partition);
    }

    void evicted(Incarnation member) {
        evicted.add(member);
    }

    boolean owesEviction(Plan plan) {
        return evicted.stream().anyMatch(plan::listsAsLiving);
    }

    /** Delays run on this agent's own clock, from when it first saw the plan that started them. */
    void follow(Plan plan) {
        evicted.removeIf(member -> plan.seatOf(member) < 0);
        Set<Incarnation> awaited = new HashSet<>();
        for (Member member : plan.members()) {
            if (member.presence() == Member.Presence.AWAITED) {
                awaited.add(member.incarnation());
                awaitedSince.putIfAbsent(member.incarnation(), turn.now());
            }
        }
        awaitedSince.keySet().retainAll(awaited);
        List<Member> settling = plan.settling() ? plan.living() : List.of();
        if (!settling.equals(settlingMembers)) {
            settlingMembers = settling;
            settlingSince = turn.now();
        }
    }

    /** Every agent runs the delays, and waits {@code deferNanos} longer to let an older one go first. */
    boolean isDue(Plan plan, long deferNanos) {
        Settings settings = plan.settings();
        return !handOffs.isEmpty()
                || !timedOut.isEmpty()
                || (plan.settling()
                        && turn.isDue(settlingSince + settings.settleDelay().toNanos() + deferNanos))
                || awaitedSince.values().stream()
                        .anyMatch(since ->
                                turn.isDue(since + settings.restartGrace().toNanos() + deferNanos));
    }

    Batch collect(Plan plan, List<Member> members) {
        Settings settings = plan.settings();
        List<HistoryEntry.Note> notes = new ArrayList<>();
        PartitionSet overran = PartitionSet.copyOf(timedOut);
        if (!overran.isEmpty()) {
            String text = id + " lost " + name(overran) + ": its work outlasted the handoff timeout";
            notes.add(new HistoryEntry.Note(text, overran, List.of(id)));
        }
        // A partition that the plan has moved meanwhile must not be taken from its new agent.
        handOffs.stream()
                .filter(partition -> !isMine(plan, partition))
                .boxed()
                .toList()
                .forEach(handOffs::clear);
        PartitionSet offered = PartitionSet.copyOf(handOffs);
        if (!offered.isEmpty()) {
            notes.add(new HistoryEntry.Note(id + " gave up " + name(offered), offered, List.of(id)));
        }
        Set<Incarnation> expired = new HashSet<>();
        awaitedSince.forEach((member, since) -> {
            if (turn.now() >= since + settings.restartGrace().toNanos()) {
                expired.add(member);
                String absent = plan.members().get(plan.seatOf(member)).id();
                notes.add(new HistoryEntry.Note(
                        absent + " did not return within the restart grace", PartitionSet.EMPTY, List.of(absent)));
            }
        });
        boolean settled = plan.settling()
                && turn.now() >= settlingSince + settings.settleDelay().toNanos();
        if (settled && members.equals(settlingMembers)) {
            notes.add(new HistoryEntry.Note("the settle delay passed", PartitionSet.EMPTY, List.of()));
        }
        return new Batch(
                new Planner.Input(settings, members, expired, settled, offered), notes, Set.copyOf(evicted), overran);
    }

    void done(Batch batch) {
        handOffs.andNot(batch.input().handOffs().toBitSet());
        timedOut.andNot(batch.timedOut().toBitSet());
    }

    private boolean isMine(Plan plan, int partition) {
        Member target = plan.targetOf(partition);
        return target != null && target.id().equals(id);
    }

    private static String name(PartitionSet partitions) {
        return (partitions.size() == 1 ? "partition " : "partitions ") + partitions;
    }
}
