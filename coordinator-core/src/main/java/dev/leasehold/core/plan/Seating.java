package dev.leasehold.core.plan;

import dev.leasehold.core.model.Limits;
import dev.leasehold.core.model.Profile;
import dev.leasehold.core.model.Settings;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The members of the next plan, and which of them holds each id's share. A seat is an index among them. */
final class Seating {
    private final List<Member> members;
    private final Map<String, Integer> seatById = new HashMap<>();
    private final boolean[] working;
    private final boolean[] reserved;

    Seating(Plan previous, Planner.Input input) {
        Settings settings = input.settings();
        boolean grace = !settings.restartGrace().isZero();
        List<Member> all = new ArrayList<>(input.members());
        if (grace) {
            all.addAll(awaited(previous, input));
            all.sort(Comparator.comparing(Member::incarnation));
        }
        members = List.copyOf(all);
        working = new boolean[members.size()];
        for (int seat = 0; seat < working.length; seat++) {
            Member member = members.get(seat);
            if (member.presence() == Member.Presence.PRESENT && seatById.putIfAbsent(member.id(), seat) == null) {
                working[seat] = !settings.drained().contains(member.id());
            }
        }
        reserved = new boolean[members.size()];
        for (int seat = 0; grace && seat < working.length; seat++) {
            String id = members.get(seat).id();
            reserved[seat] = seatById.putIfAbsent(id, seat) == null
                    && !settings.drained().contains(id);
        }
    }

    /** Departed members that had a share when they left, and whose id has not come back. */
    private static List<Member> awaited(Plan previous, Planner.Input input) {
        Set<String> here = input.members().stream().map(Member::id).collect(Collectors.toSet());
        Assignment assignment = previous.assignment();
        BitSet withShare = new BitSet();
        IntStream.range(0, assignment.runs())
                .map(assignment::seat)
                .filter(seat -> seat != Assignment.NOBODY)
                .forEach(withShare::set);
        return IntStream.range(0, previous.members().size())
                .filter(seat ->
                        withShare.get(seat) || previous.members().get(seat).presence() == Member.Presence.AWAITED)
                .mapToObj(previous.members()::get)
                .filter(member ->
                        !here.contains(member.id()) && !input.expired().contains(member.incarnation()))
                .limit(Math.max(0, Limits.AGENTS - input.members().size()))
                .map(member -> member.as(Member.Presence.AWAITED))
                .toList();
    }

    List<Member> members() {
        return members;
    }

    int size() {
        return working.length;
    }

    Profile profile(int seat) {
        return members.get(seat).profile();
    }

    /** The seat that has the id's share, or {@link Assignment#NOBODY}. */
    int seatOf(String id) {
        return seatById.getOrDefault(id, Assignment.NOBODY);
    }

    /** Whether the seat keeps its share through a restart grace, and neither gains nor loses for fairness. */
    boolean isReserved(int seat) {
        return seat != Assignment.NOBODY && reserved[seat];
    }

    /** Whether the seat may be given partitions. */
    boolean works(int seat) {
        return seat != Assignment.NOBODY && working[seat];
    }
}
