package dev.leasehold.admin;

import com.google.common.collect.Lists;
import dev.leasehold.admin.internal.Catalog;
import dev.leasehold.admin.internal.OpenGroup;
import dev.leasehold.core.model.Ending;
import dev.leasehold.core.model.GroupHeader;
import dev.leasehold.core.model.PartitionRecord;
import dev.leasehold.core.model.PartitionSet;
import dev.leasehold.core.model.Settings;
import dev.leasehold.core.plan.HistoryEntry;
import dev.leasehold.core.plan.Plan;
import dev.leasehold.core.plan.Planner;
import dev.leasehold.core.store.Key;
import dev.leasehold.core.store.Op;
import dev.leasehold.core.store.Request;
import dev.leasehold.core.store.Stored;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Stops a group for good, in steps that can be repeated. The plan makes the end orderly; the header and the removal of
 * the members make it certain, since a join checks the one and a claim the other.
 */
final class Sealing {
    /** The attribute that says that no lease is valid and no checkpoint can change any more. */
    static final String FINISHED = Settings.SEALED + ".finished";

    private static final Duration ORDERLY_END = Duration.ofMinutes(1);

    private Sealing() {}

    static OpenGroup seal(Catalog catalog, String name, String actor) throws InterruptedException {
        OpenGroup group = catalog.open(name);
        while (group.header().value().stage() != GroupHeader.Stage.SEALED) {
            GroupHeader sealed = group.header().value().at(GroupHeader.Stage.SEALED);
            write(
                    group,
                    List.of(new Op.Update<>(Key.HEADER, sealed, group.header().version())));
            group = catalog.open(name);
        }
        mark(group, Settings.SEALED, "seal the group for a move", actor);
        Polling.until(new Handoffs(group)::remaining, remaining -> remaining == 0, ORDERLY_END);
        // With no tombstones: those would claim that the leases have ended.
        for (Key.OfMember member : group.members().keySet()) {
            write(group, List.of(new Op.Delete(member, Op.ANY_VERSION)));
        }
        fenceStragglers(group);
        mark(group, FINISHED, "all work has ended", actor);
        return group;
    }

    /** Outwaits owners that never let go, then moves their records' versions so that no late checkpoint lands. */
    private static void fenceStragglers(OpenGroup group) throws InterruptedException {
        PartitionSet all = PartitionSet.first(group.plan().value().settings().records());
        for (boolean waited = false; ; waited = true) {
            List<Op> vacations = new ArrayList<>();
            Set<Integer> leases = new HashSet<>();
            group.readRecords(all, (number, stored) -> {
                PartitionRecord record = stored.value();
                if (record.owner() != null) {
                    leases.add(record.owner().incarnation().leaseMillis());
                    vacations.add(new Op.Update<>(
                            new Key.Partition(number), record.vacated(Ending.ABANDONED), stored.version()));
                }
            });
            if (vacations.isEmpty()) {
                return;
            }
            Thread.sleep(waited ? 0 : Collections.max(leases));
            Lists.partition(vacations, Request.Read.MOST_KEYS).forEach(some -> write(group, some));
        }
    }

    private static void mark(OpenGroup group, String attribute, String reason, String actor) {
        for (Stored<Plan> basis = group.plan();
                !basis.value().settings().attributes().containsKey(attribute);
                basis = group.plan()) {
            Plan plan = basis.value();
            Plan next = Planner.plan(
                    plan, Planner.Input.of(plan).with(plan.settings().withAttribute(attribute, "")));
            group.tryReplan(
                    basis, next, new HistoryEntry.Note(reason, PartitionSet.EMPTY, List.of()), actor, List.of());
        }
    }

    /** A rejection needs no handling: each caller looks again, or finds its work done. */
    private static void write(OpenGroup group, List<Op> ops) {
        group.calls().call(group.ref(), new Request.Write(ops));
    }
}
