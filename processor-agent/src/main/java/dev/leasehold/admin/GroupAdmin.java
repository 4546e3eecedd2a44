package dev.leasehold.admin;

import com.google.common.collect.Lists;
import dev.leasehold.admin.internal.Catalog;
import dev.leasehold.admin.internal.Names;
import dev.leasehold.admin.internal.OpenGroup;
import dev.leasehold.core.model.Limits;
import dev.leasehold.core.model.PartitionRecord;
import dev.leasehold.core.model.PartitionSet;
import dev.leasehold.core.model.Settings;
import dev.leasehold.core.plan.HistoryEntry;
import dev.leasehold.core.plan.Move;
import dev.leasehold.core.plan.Plan;
import dev.leasehold.core.plan.Planner;
import dev.leasehold.core.store.Key;
import dev.leasehold.core.store.Op;
import dev.leasehold.core.store.Reply;
import dev.leasehold.core.store.Request;
import dev.leasehold.core.store.Stored;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Changes one group and reads its history. Get one from {@link Admin#group}, whose notes on threads and exceptions
 * apply here too.
 *
 * <pre>{@code
 * GroupAdmin orders = admin.group("orders");
 * List<PartitionMove> moves = orders.preview(Operation.drain("worker-1")).moves();
 * orders.apply(Operation.drain("worker-1"), "deploy-script");
 * boolean done = orders.awaitHandoffs(Duration.ofMinutes(1)) == 0;
 * }</pre>
 */
public final class GroupAdmin {
    private static final int NAMES_PER_TRANSACTION = 500;

    private final Catalog catalog;
    private final Names.Memory memory;
    private final String name;

    GroupAdmin(Catalog catalog, Names.Memory memory, String name) {
        this.catalog = catalog;
        this.memory = memory;
        this.name = name;
    }

    /** What {@link #apply} would do now, refusals included. Writes nothing. */
    public Outcome preview(Operation operation) {
        OpenGroup group = catalog.open(name);
        Plan plan = group.unsealedPlan().value();
        Draft draft = draft(group, plan, operation);
        return outcome(group, plan, draft.next(), draft, 0, true);
    }

    /**
     * Changes the plan in one step, and returns before the agents have followed it.
     *
     * @param actor who asked for it, for the history
     */
    public Outcome apply(Operation operation, String actor) {
        Limits.checkActor(actor);
        OpenGroup group = catalog.open(name);
        long forgotten = 0;
        while (true) {
            Stored<Plan> basis = group.unsealedPlan();
            Draft draft = draft(group, basis.value(), operation);
            Plan next = draft.next();
            Outcome outcome = outcome(group, basis.value(), next, draft, forgotten, false);
            if (!outcome.changed()) {
                return outcome;
            }
            prepareRecords(group, basis.value().settings(), next.settings());
            Naming.outwaitFormerOwners(draft.namings());
            if (draft.namings().size() > NAMES_PER_TRANSACTION) {
                forgotten += reserve(group, basis, draft.namings(), actor);
            } else if (group.tryReplan(basis, next, draft.note(), actor, writes(group, next, draft.namings()))) {
                return outcome;
            }
        }
    }

    /**
     * Waits until every partition is owned as planned, and every other one released. A share that is kept for an
     * agent's return, and moves that a freeze or the settle delay holds back, are not waited for.
     *
     * @return how many partitions were still on their way when the time ran out; 0 on success
     */
    public int awaitHandoffs(Duration timeout) throws InterruptedException {
        return Polling.until(new Handoffs(catalog.open(name))::remaining, remaining -> remaining == 0, timeout);
    }

    /** Changes of the plan with their reasons, newest first. */
    public List<HistoryItem> history(HistoryQuery query) {
        OpenGroup group = catalog.open(name);
        Plan plan = group.plan().value();
        return new HistoryReader(query, memory.of(group, plan.settings())).read(group, plan.epoch());
    }

    /** A backup of the group's settings and checkpoints. The group runs on. */
    public GroupExport export() {
        return Exports.read(catalog.open(name));
    }

    /**
     * Stops the group for good and exports it, for a move to another ensemble. Work ends in order, for a minute at
     * most; then the agents fail, and none can join again. If this is cut short, call it again.
     */
    public GroupExport sealAndExport(String actor) throws InterruptedException {
        Limits.checkActor(actor);
        return Exports.read(Sealing.seal(catalog, name, actor));
    }

    /**
     * Creates this group from an export, with tokens far above any that the exported group can have given out. It is an
     * error if the group exists. If this is cut short, call it again.
     *
     * @return the lowest token; every lease gets a higher one
     */
    public long importFrom(GroupExport export) {
        return Exports.restore(catalog, name, export);
    }

    /**
     * Replaces the text in which the service keeps its autoscaling decision, by compare-and-set, and returns the new
     * one. The function gets an empty text at first, and may be called again with a newer text or its own result.
     */
    public String updateScalingState(UnaryOperator<String> change) {
        OpenGroup group = catalog.open(name).unsealed();
        Key.Scaling key = new Key.Scaling();
        while (true) {
            Stored<String> stored = group.calls().read(group.ref(), key);
            String before = stored == null ? "" : stored.value();
            String after = change.apply(before);
            Op write = stored == null ? new Op.Create<>(key, after) : new Op.Update<>(key, after, stored.version());
            if (after.equals(before)
                    || group.calls().call(group.ref(), Request.Write.of(write)) instanceof Reply.Written) {
                return after;
            }
            group = catalog.open(name).unsealed();
        }
    }

    private Draft draft(OpenGroup group, Plan plan, Operation operation) {
        Draft draft = new Draft(group, plan, memory.of(group, plan.settings()));
        operation.edit(draft);
        return draft;
    }

    /** No plan may give out a partition before its record exists. */
    private static void prepareRecords(OpenGroup group, Settings before, Settings after) {
        if (after.records() == before.records()) {
            return;
        }
        if (after.named()) {
            group.calls().call(group.ref(), new Request.Prepare(after.records()));
        } else {
            PartitionRecord fresh =
                    PartitionRecord.fresh(null, group.header().value().tokenFloor());
            group.createRecords(
                    PartitionSet.first(after.records()).minus(PartitionSet.first(before.records())), number -> fresh);
        }
    }

    /**
     * Writes more names than fit in a transaction as removed ones, so that one later plan can add them all.
     *
     * @return how many removed names made room for them
     */
    private static long reserve(OpenGroup group, Stored<Plan> first, List<Naming> namings, String actor) {
        long forgotten = 0;
        Stored<Plan> basis = first;
        for (List<Naming> some : Lists.partition(namings, NAMES_PER_TRANSACTION)) {
            Plan plan = basis.value();
            Plan next = Planner.plan(plan, Planner.Input.of(plan).with(Naming.noteIn(plan.settings(), some)));
            HistoryEntry.Note note =
                    new HistoryEntry.Note("reserve " + some.size() + " names", PartitionSet.EMPTY, List.of());
            if (!group.tryReplan(basis, next, note, actor, writes(group, next, some))) {
                break;
            }
            forgotten += Naming.countForgotten(some);
            basis = basis.next(next, 0);
        }
        return forgotten;
    }

    private static List<Op> writes(OpenGroup group, Plan next, List<Naming> namings) {
        long floor = Math.max(group.header().value().tokenFloor(), Naming.tokenFloor(next.settings()));
        return Lists.transform(namings, naming -> naming.toOp(floor));
    }

    private Outcome outcome(
            OpenGroup group, Plan before, Plan after, Draft draft, long forgottenEarlier, boolean dryRun) {
        Names names = memory.of(group, before.settings());
        Map<Integer, String> added = new HashMap<>();
        draft.namings().forEach(naming -> added.put(naming.number(), naming.name()));
        List<PartitionMove> moves = Move.between(before, after).stream()
                .flatMap(move -> PartitionMove.each(
                        move, number -> added.containsKey(number) ? added.get(number) : names.nameOf(number)))
                .toList();
        boolean changed = !after.sameAs(before);
        return new Outcome(
                draft.note().text(),
                dryRun,
                changed,
                (changed ? after : before).epoch(),
                moves,
                warning(after, forgottenEarlier + Naming.countForgotten(draft.namings())));
    }

    private static @Nullable String warning(Plan plan, long forgotten) {
        Settings settings = plan.settings();
        int[] stranded = settings.active().minus(settings.paused()).stream()
                .filter(number -> plan.targetOf(number) == null)
                .toArray();
        if (forgotten > 0) {
            return "removed names that lose their checkpoints to make room: " + forgotten;
        }
        if (stranded.length > 0 && !plan.members().isEmpty()) {
            return "partitions without an agent: " + stranded.length + ", the first because "
                    + plan.causeOf(stranded[0]).phrase();
        }
        if (settings.frozen()) {
            return "the group is frozen, so moves for fairness are held back";
        }
        return plan.settling() ? "moves for fairness are waiting for the settle delay" : null;
    }
}
