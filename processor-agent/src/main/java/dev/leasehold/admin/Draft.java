package dev.leasehold.admin;

import dev.leasehold.admin.internal.Names;
import dev.leasehold.admin.internal.OpenGroup;
import dev.leasehold.admin.internal.Phrases;
import dev.leasehold.core.model.Cause;
import dev.leasehold.core.model.LeaseholdException;
import dev.leasehold.core.model.LeaseholdException.Kind;
import dev.leasehold.core.model.PartitionSet;
import dev.leasehold.core.model.Pin;
import dev.leasehold.core.model.Settings;
import dev.leasehold.core.plan.HistoryEntry;
import dev.leasehold.core.plan.Member;
import dev.leasehold.core.plan.Plan;
import dev.leasehold.core.plan.Planner;
import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One attempt at an {@link Operation}: what it would make of one plan, or why it makes no sense there. */
final class Draft {
    private final OpenGroup group;
    private final Plan plan;
    private final Names names;

    private Settings settings;
    private PartitionSet handOffs = PartitionSet.EMPTY;
    private List<Naming> namings = List.of();
    private HistoryEntry.Note note = new HistoryEntry.Note("", PartitionSet.EMPTY, List.of());

    Draft(OpenGroup group, Plan plan, Names names) {
        this.group = group;
        this.plan = plan;
        this.names = names;
        settings = plan.settings();
    }

    void drain(String agent, boolean drained) {
        Set<String> ids = new HashSet<>(settings.drained());
        if (!ids.remove(agent)) {
            member(agent);
        }
        if (drained) {
            ids.add(agent);
        }
        settings = settings.withDrained(ids);
        say((drained ? "drain " : "undrain ") + agent, PartitionSet.EMPTY, agent);
    }

    void pin(String partition, Pin pin) {
        int number = names.activeNumber(partition, settings);
        int most = member(pin.agent()).profile().maxPartitions();
        if (settings.drained().contains(pin.agent())) {
            throw conflict("agent " + pin.agent() + " is drained; undrain it first");
        }
        Map<Integer, Pin> pins = new HashMap<>(settings.pins());
        pins.put(number, pin);
        if (pins.values().stream()
                        .filter(other -> other.agent().equals(pin.agent()))
                        .count()
                > most) {
            throw conflict(
                    "agent " + pin.agent() + " has as many pins as its maximum of " + most + "; unpin one first");
        }
        settings = settings.withPins(pins);
        say(
                "pin " + names.describe(number) + (pin.strict() ? " strictly to " : " to ") + pin.agent(),
                PartitionSet.of(number),
                pin.agent());
    }

    void unpin(String partition) {
        int number = names.activeNumber(partition, settings);
        Map<Integer, Pin> pins = new HashMap<>(settings.pins());
        pins.remove(number);
        settings = settings.withPins(pins);
        say("unpin " + names.describe(number), PartitionSet.of(number));
    }

    void pause(String partition, boolean paused) {
        int number = names.activeNumber(partition, settings);
        PartitionSet one = PartitionSet.of(number);
        settings = settings.withPaused(
                paused ? settings.paused().plus(one) : settings.paused().minus(one));
        say((paused ? "pause " : "resume ") + names.describe(number), one);
    }

    void release(String partition) {
        int number = names.activeNumber(partition, settings);
        String what = names.describe(number);
        Member from = plan.targetOf(number);
        if (from == null) {
            throw conflict(
                    what + " has no agent, because " + plan.causeOf(number).phrase());
        }
        if (from.presence() != Member.Presence.PRESENT) {
            throw conflict(what + " is kept for the return of " + from.id() + "; drain that id to move its share now");
        }
        Pin pin = settings.pins().get(number);
        if (pin != null && pin.agent().equals(from.id())) {
            throw conflict(what + " is pinned to " + from.id() + "; unpin it first");
        }
        handOffs = PartitionSet.of(number);
        if (from.equals(next().targetOf(number))) {
            // A pause would give its place to a partition that is waiting for room.
            boolean crowded = settings.active().stream().anyMatch(other -> plan.causeOf(other) == Cause.NO_ROOM);
            throw conflict("no other agent may take " + what + "; pin it to one, or "
                    + (crowded ? "pin it where it is, then " : "") + "pause and resume it to restart its work on "
                    + from.id());
        }
        say("release " + what, handOffs);
    }

    void freeze(boolean frozen) {
        settings = settings.withFrozen(frozen);
        say(frozen ? "freeze the group" : "unfreeze the group", PartitionSet.EMPTY);
    }

    void setDelays(@Nullable Duration restartGrace, @Nullable Duration settleDelay) {
        settings = settings.withDelays(
                Objects.requireNonNullElse(restartGrace, settings.restartGrace()),
                Objects.requireNonNullElse(settleDelay, settings.settleDelay()));
        say(
                "set the restart grace to " + text(settings.restartGrace()) + " and the settle delay to "
                        + text(settings.settleDelay()),
                PartitionSet.EMPTY);
    }

    void resize(int count) {
        String stream = settings.attributes().get(Settings.STREAM);
        if (stream != null) {
            throw conflict(
                    quotedGroup() + " follows stream " + stream + "; resize that with `leasehold stream resize`");
        }
        if (settings.named()) {
            throw conflict(quotedGroup() + " has named partitions; use `partition add` and `partition remove`");
        }
        PartitionSet before = settings.active();
        PartitionSet after = PartitionSet.first(count);
        settings = settings.without(before.minus(after)).withActive(after);
        say(
                "resize from " + before.size() + " to " + count + " partitions",
                before.minus(after).plus(after.minus(before)));
    }

    void add(List<String> added) {
        checkNamed();
        BitSet numbers = new BitSet();
        List<String> unknown = new ArrayList<>();
        for (String name : added) {
            names.numberOf(name).ifPresentOrElse(numbers::set, () -> unknown.add(name));
        }
        namings = Naming.allocate(
                group, settings.withActive(settings.active().plus(PartitionSet.copyOf(numbers))), unknown);
        namings.forEach(naming -> numbers.set(naming.number()));
        PartitionSet partitions = PartitionSet.copyOf(numbers);
        PartitionSet fresh = partitions.minus(settings.active());
        settings = Naming.noteIn(settings, namings).withActive(settings.active().plus(partitions));
        say("add " + list(added), fresh);
    }

    void remove(List<String> removed) {
        checkNamed();
        PartitionSet partitions =
                PartitionSet.of(removed.stream().mapToInt(names::knownNumber).toArray());
        settings = settings.without(partitions);
        say("remove " + list(removed), partitions);
    }

    Plan next() {
        return Planner.plan(plan, Planner.Input.of(plan).with(settings).handingOff(handOffs));
    }

    HistoryEntry.Note note() {
        return note;
    }

    /** The records that must be given names before, or with, the plan. */
    List<Naming> namings() {
        return namings;
    }

    private Member member(String id) {
        List<String> ids = plan.members().stream().map(Member::id).toList();
        if (!ids.contains(id)) {
            throw new LeaseholdException(
                    Kind.NOT_FOUND,
                    quotedGroup() + " has no agent \"" + id + "\"; "
                            + (ids.isEmpty() ? "it has no agents" : "agents here: " + Phrases.some(ids)));
        }
        return plan.members().get(ids.indexOf(id));
    }

    private void checkNamed() {
        if (!settings.named()) {
            throw conflict(quotedGroup() + " has numbered partitions; use `group resize`");
        }
    }

    private void say(String text, PartitionSet partitions, String... agents) {
        note = new HistoryEntry.Note(text, partitions, List.of(agents));
    }

    private String quotedGroup() {
        return "group \"" + group.ref().name() + "\"";
    }

    private static String list(List<String> names) {
        return names.size() > 3
                ? names.size() + " partitions"
                : (names.size() == 1 ? "partition \"" : "partitions \"") + String.join("\", \"", names) + "\"";
    }

    private static String text(Duration delay) {
        return delay.toMillis() % 1000 == 0 ? delay.toSeconds() + " s" : delay.toMillis() + " ms";
    }

    private static LeaseholdException conflict(String message) {
        return new LeaseholdException(Kind.CONFLICT, message);
    }
}
