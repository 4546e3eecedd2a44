package dev.leasehold.admin.internal;

import com.google.common.collect.Lists;
import dev.leasehold.core.model.GroupHeader;
import dev.leasehold.core.model.Incarnation;
import dev.leasehold.core.model.LeaseholdException;
import dev.leasehold.core.model.MemberState;
import dev.leasehold.core.model.PartitionRecord;
import dev.leasehold.core.model.PartitionSet;
import dev.leasehold.core.plan.HistoryEntry;
import dev.leasehold.core.plan.Plan;
import dev.leasehold.core.plan.Planner;
import dev.leasehold.core.store.GroupRef;
import dev.leasehold.core.store.Key;
import dev.leasehold.core.store.Op;
import dev.leasehold.core.store.Reply;
import dev.leasehold.core.store.Request;
import dev.leasehold.core.store.Stored;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.IntFunction;

/** A group that was found ready, and the calls that every operation on it is made of. */
public record OpenGroup(StoreCalls calls, GroupRef ref, Stored<GroupHeader> header) {
    private static final int RECORDS_PER_TRANSACTION = 500;
    private static final int RECORDS_IN_MEMORY = 32 * Request.Read.MOST_KEYS;

    public static OpenGroup of(StoreCalls calls, String name, Stored<GroupHeader> header) {
        return new OpenGroup(calls, new GroupRef(name, header.value().generation()), header);
    }

    /** This group, unless it is sealed. */
    public OpenGroup unsealed() {
        refuseIf(header.value().stage() == GroupHeader.Stage.SEALED);
        return this;
    }

    /** The plan, for changing it. A seal may have come since the header was read, and its export would lack the change. */
    public Stored<Plan> unsealedPlan() {
        Stored<Plan> plan = unsealed().plan();
        refuseIf(plan.value().settings().sealed());
        return plan;
    }

    private void refuseIf(boolean sealed) {
        if (sealed) {
            throw new LeaseholdException(
                    LeaseholdException.Kind.CONFLICT,
                    "group \"" + ref.name() + "\" was sealed for a move; connect to the ensemble that imported it");
        }
    }

    public Stored<Plan> plan() {
        Stored<Plan> plan = calls.read(ref, Key.PLAN);
        if (plan == null) {
            throw new LeaseholdException(
                    LeaseholdException.Kind.NOT_FOUND,
                    "group \"" + ref.name() + "\" has no plan; it was deleted or damaged");
        }
        return plan;
    }

    /** Oldest first. */
    public Map<Key.OfMember, Stored<MemberState>> members() {
        return calls.call(ref, new Request.ListFolder(Key.Folder.MEMBERS, false)) instanceof Reply.Listing listing
                ? calls.readAll(ref, Lists.transform(listing.incarnations(), Key.OfMember::new))
                : Map.of();
    }

    /** Those of the members that have renewed within their lease durations, at this time on the store's clock. */
    public static Set<Incarnation> renewing(Map<Key.OfMember, Stored<MemberState>> members, long nowMillis) {
        Set<Incarnation> renewing = new HashSet<>();
        members.forEach((key, member) -> {
            if (nowMillis - member.modifiedMillis() <= key.incarnation().leaseMillis()) {
                renewing.add(key.incarnation());
            }
        });
        return renewing;
    }

    public Map<Key.Partition, Stored<PartitionRecord>> records(PartitionSet partitions) {
        return calls.readAll(
                ref, partitions.stream().mapToObj(Key.Partition::new).toList());
    }

    /** As {@link #records}, without keeping them all in memory: a full group's checkpoints can fill 400 MiB. */
    public void readRecords(PartitionSet partitions, BiConsumer<Integer, Stored<PartitionRecord>> reader) {
        List<Key.Partition> keys =
                partitions.stream().mapToObj(Key.Partition::new).toList();
        for (List<Key.Partition> some : Lists.partition(keys, RECORDS_IN_MEMORY)) {
            calls.readAll(ref, some).forEach((key, record) -> reader.accept(key.number(), record));
        }
    }

    /**
     * The time on the store's own clock, which is the one that stamps renewals. A client that may not write cannot
     * learn it, and has only its own.
     */
    public long nowMillis() {
        try {
            if (calls.call(ref, Request.Write.of(Op.touch(new Key.Clock()))) instanceof Reply.Written written) {
                return written.atMillis();
            }
        } catch (LeaseholdException e) {
            if (e.kind() != LeaseholdException.Kind.DENIED) {
                throw e;
            }
        }
        return System.currentTimeMillis();
    }

    /** Creates the records of those of the partitions that have none, so that it can be run again after a failure. */
    public void createRecords(PartitionSet partitions, IntFunction<PartitionRecord> content) {
        calls.call(ref, new Request.Prepare(partitions.end()));
        for (PartitionSet missing = partitions; !missing.isEmpty(); missing = missingOf(missing)) {
            boolean bare = missing.stream().mapToObj(content).allMatch(record -> record.checkpoint() == null);
            List<List<Integer>> batches = Lists.partition(
                    missing.stream().boxed().toList(), bare ? RECORDS_PER_TRANSACTION : Request.Read.MOST_KEYS);
            List<Reply> rejections = new ArrayList<>();
            calls.callAll(ref, Lists.transform(batches, batch -> creation(batch, content)), reply -> {
                if (reply instanceof Reply.Rejected rejected) {
                    if (rejected.why() != Reply.Rejected.Why.EXISTS) {
                        throw new LeaseholdException(
                                LeaseholdException.Kind.CONFLICT,
                                "group \"" + ref.name() + "\" was changed meanwhile; try again");
                    }
                    rejections.add(rejected);
                }
            });
            if (rejections.isEmpty()) {
                return;
            }
        }
    }

    private Request creation(List<Integer> partitions, IntFunction<PartitionRecord> content) {
        List<Op> ops = new ArrayList<>();
        ops.add(new Op.Check(Key.HEADER, header.version()));
        partitions.forEach(number -> ops.add(new Op.Create<>(new Key.Partition(number), content.apply(number))));
        return new Request.Write(ops);
    }

    private PartitionSet missingOf(PartitionSet partitions) {
        return partitions.minus(PartitionSet.of(records(partitions).keySet().stream()
                .mapToInt(Key.Partition::number)
                .toArray()));
    }

    /**
     * Changes the plan, with its history entry, by compare-and-set. The function may be called again with a newer plan,
     * which may already hold its change; it refuses by throwing.
     *
     * @return the plan before and after; they are the same if there was nothing to change
     */
    public Replanned replan(Function<Plan, Planner.Input> change, HistoryEntry.Note reason, String actor) {
        while (true) {
            Stored<Plan> basis = unsealedPlan();
            Plan next = Planner.plan(basis.value(), change.apply(basis.value()));
            if (next.sameAs(basis.value())) {
                return new Replanned(basis.value(), basis.value());
            }
            if (tryReplan(basis, next, reason, actor, List.of())) {
                return new Replanned(basis.value(), next);
            }
        }
    }

    /**
     * Writes the plan, its history entry and the steps that give records their names in one transaction; false if any
     * of them is out of date.
     */
    public boolean tryReplan(Stored<Plan> basis, Plan next, HistoryEntry.Note reason, String actor, List<Op> namings) {
        HistoryEntry entry = HistoryEntry.of(basis.value(), next, actor, List.of(reason), Set.of());
        Key.History place = new Key.History(next.epoch());
        for (boolean trim = true; ; trim = false) {
            List<Op> ops = new ArrayList<>(
                    Request.Write.replan(basis, next, entry, trim).ops());
            ops.addAll(namings);
            if (!(calls.call(ref, new Request.Write(ops)) instanceof Reply.Rejected rejected)) {
                return true;
            }
            Key<?> culprit = ops.get(rejected.index()).key();
            if (culprit.equals(place)) {
                throw new LeaseholdException(
                        LeaseholdException.Kind.UNREADABLE, "the history of group \"" + ref.name() + "\" is damaged");
            }
            if (!(culprit instanceof Key.History)) {
                // The rival may be this very write, if its first reply was lost. A handoff must not happen twice.
                Stored<HistoryEntry> winner = calls.read(ref, place);
                return winner != null && winner.value().equals(entry) && haveLanded(namings);
            }
        }
    }

    /** An entry does not list many names, so a rival's that adds as many others looks the same. */
    private boolean haveLanded(List<Op> namings) {
        Map<Key.Partition, Stored<PartitionRecord>> found =
                calls.readAll(ref, Lists.transform(namings, op -> (Key.Partition) op.key()));
        return namings.stream().allMatch(op -> {
            Object wanted = op instanceof Op.Create<?> create ? create.value() : ((Op.Update<?>) op).value();
            Stored<PartitionRecord> stored = found.get((Key.Partition) op.key());
            return stored != null && Objects.equals(stored.value().name(), ((PartitionRecord) wanted).name());
        });
    }

    /** The outcome of {@link #replan}. */
    public record Replanned(Plan before, Plan after) {}
}
