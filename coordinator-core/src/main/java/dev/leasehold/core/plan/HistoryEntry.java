package dev.leasehold.core.plan;

import com.google.common.base.Ascii;
import dev.leasehold.core.model.Incarnation;
import dev.leasehold.core.model.PartitionSet;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * Why a plan was written, and what it moved.
 *
 * @param actor the agent or operator that wrote the plan
 * @param moved how many partitions changed their target
 * @param moves the first {@value #MOST_MOVES} runs of them
 * @param partitions every partition that moved or that the reason speaks of
 * @param agents every id that gained or lost a partition, came or went, or that the reason speaks of
 */
public record HistoryEntry(
        long epoch,
        String reason,
        String actor,
        int moved,
        List<Move> moves,
        PartitionSet partitions,
        List<String> agents) {

    public static final int MOST_MOVES = 2_000;
    private static final int LONGEST_REASON = 2_000;

    /** Something that the difference between two plans does not show. */
    public record Note(String text, PartitionSet partitions, List<String> agents) {}

    /** The entry for {@code after}; {@code evicted} are the departed members that the actor knows to have been evicted. */
    public static HistoryEntry of(Plan before, Plan after, String actor, List<Note> notes, Set<Incarnation> evicted) {
        List<String> reasons = new ArrayList<>();
        Set<String> agents = new TreeSet<>();
        BitSet partitions = new BitSet();
        memberChanges(before, after, actor, evicted).forEach((what, ids) -> {
            reasons.add((ids.size() > 3 ? ids.size() + " agents" : String.join(", ", ids)) + " " + what);
            agents.addAll(ids);
        });
        for (Note note : notes) {
            reasons.add(note.text());
            agents.addAll(note.agents());
            partitions.or(note.partitions().toBitSet());
        }
        List<Move> moves = Move.between(before, after);
        for (Move move : moves) {
            partitions.set(move.first(), move.last() + 1);
            Stream.of(move.from(), move.to()).filter(Objects::nonNull).forEach(agents::add);
        }
        return new HistoryEntry(
                after.epoch(),
                Ascii.truncate(String.join("; ", reasons), LONGEST_REASON, "..."),
                actor,
                moves.stream().mapToInt(Move::count).sum(),
                List.copyOf(moves.subList(0, Math.min(MOST_MOVES, moves.size()))),
                PartitionSet.copyOf(partitions),
                List.copyOf(agents));
    }

    private static Map<String, List<String>> memberChanges(
            Plan before, Plan after, String actor, Set<Incarnation> evicted) {
        Map<String, List<String>> changes = new LinkedHashMap<>();
        Map<Incarnation, Member> departed = new LinkedHashMap<>();
        before.living().forEach(member -> departed.put(member.incarnation(), member));
        for (Member member : after.living()) {
            Member earlier = departed.remove(member.incarnation());
            if (earlier == null || earlier.presence() != member.presence()) {
                changes.computeIfAbsent(earlier == null ? "joined" : "began to close", unused -> new ArrayList<>())
                        .add(member.id());
            }
        }
        for (Member member : departed.values()) {
            String how = "went away";
            if (evicted.contains(member.incarnation())) {
                how = "stopped renewing (evicted)";
            } else if (member.presence() == Member.Presence.LEAVING
                    || (member.id().equals(actor) && after.living().stream().noneMatch(m -> m.id().equals(actor)))) {
                how = "left";
            }
            changes.computeIfAbsent(how, unused -> new ArrayList<>()).add(member.id());
        }
        return changes;
    }
}
