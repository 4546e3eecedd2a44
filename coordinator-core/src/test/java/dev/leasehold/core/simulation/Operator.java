package dev.leasehold.core.simulation;

import dev.leasehold.core.model.GroupHeader;
import dev.leasehold.core.model.Incarnation;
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
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** Does to the store what a person with the command line would. */
final class Operator {
    private final World world;

    Operator(World world) {
        this.world = world;
    }

    void createGroup(Plan initial) {
        Settings settings = initial.settings();
        world.store.commit(new Request.Prepare(settings.records()));
        world.store.commit(Request.Write.of(
                new Op.Create<>(Key.HEADER, new GroupHeader(GroupHeader.Stage.READY, 1, 0, settings)),
                new Op.Create<>(Key.PLAN, initial)));
        createRecords(0, settings.records());
    }

    void change(String what, UnaryOperator<Settings> change) {
        Plan plan = world.plans.latest();
        Settings settings = change.apply(plan.settings());
        createRecords(plan.settings().records(), settings.records());
        replan(what, Planner.Input.of(plan).with(settings));
    }

    void handOff(int partition) {
        replan(
                "gave up partition " + partition,
                Planner.Input.of(world.plans.latest()).handingOff(PartitionSet.of(partition)));
    }

    void deleteByHand(Incarnation member) {
        world.trace.add("operator", "deletes the node of", member);
        world.agentOf(member).troubled = true;
        world.store.commit(Request.Write.of(new Op.Delete(new Key.OfMember(member), Op.ANY_VERSION)));
    }

    private void replan(String what, Planner.Input input) {
        Stored<Plan> before = world.store.get(Key.PLAN);
        Plan after = Planner.plan(before.value(), input);
        world.trace.add("operator", what + ":", after);
        List<HistoryEntry.Note> notes = List.of(new HistoryEntry.Note(what, PartitionSet.EMPTY, List.of()));
        HistoryEntry entry = HistoryEntry.of(before.value(), after, "operator", notes, Set.of());
        world.store.commit(Request.Write.replan(before, after, entry, true));
    }

    private void createRecords(int from, int to) {
        if (from < to) {
            world.store.commit(new Request.Write(IntStream.range(from, to)
                    .<Op>mapToObj(number -> new Op.Create<>(new Key.Partition(number), PartitionRecord.fresh(null, 0)))
                    .toList()));
        }
    }
}
