package dev.leasehold.events;

import com.google.common.collect.Lists;
import dev.leasehold.admin.internal.OpenGroup;
import dev.leasehold.core.model.PartitionRecord;
import dev.leasehold.core.model.PartitionSet;
import dev.leasehold.core.model.WorkStatus;
import dev.leasehold.core.plan.Plan;
import dev.leasehold.core.store.Key;
import dev.leasehold.core.store.Op;
import dev.leasehold.core.store.Reply;
import dev.leasehold.core.store.Request;
import dev.leasehold.core.store.Stored;
import dev.leasehold.source.Generation;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.LongAccumulator;
import java.util.function.BiFunction;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Writes a group's partition records from outside any lease. */
final class GroupRecords {
    /**
     * How far a generation's tokens start above the highest so far: more leases than one partition can have. The older
     * generation is still being claimed, perhaps for days or by an agent with an outdated plan, and never catches up.
     */
    private static final long TOKEN_GAP = 1L << 32;

    private static final int PER_TRANSACTION = 100;

    private final OpenGroup group;

    GroupRecords(OpenGroup group) {
        this.group = group;
    }

    /**
     * Makes the records of a generation that the plan does not have yet. Several agents may do so at once, and a slow
     * one changes nothing after the plan has moved on.
     *
     * @param existing how many records there are
     * @param checkpoint where its partitions begin; null for their start
     * @return false if the plan has changed
     */
    boolean prepare(Stored<Plan> basis, int existing, Generation generation, @Nullable String checkpoint) {
        long floor = highestToken(Math.min(existing, generation.firstPartition())) + TOKEN_GAP;
        create(existing, generation.end(), floor, checkpoint);
        // A record may be left from a larger group that was taken over, or from an attempt before a replay.
        return rewrite(
                Succession.setOf(generation.partitions()),
                (number, was) -> was.token() > floor - TOKEN_GAP / 2 && Objects.equals(was.checkpoint(), checkpoint)
                        ? was
                        : with(was, Math.max(was.token() + 1, floor), checkpoint),
                List.of(new Op.Check(Key.PLAN, basis.version())));
    }

    /** Makes the records that are missing below {@code end}, for partitions that start no generation. */
    void create(int existing, int end) {
        create(existing, end, group.header().value().tokenFloor(), null);
    }

    private void create(int existing, int end, long token, @Nullable String checkpoint) {
        PartitionSet missing = PartitionSet.first(end).minus(PartitionSet.first(existing));
        PartitionRecord fresh = PartitionRecord.fresh(null, token).withProgress(checkpoint, WorkStatus.UNKNOWN);
        if (!missing.isEmpty() && !createAtOnce(missing, fresh)) {
            group.createRecords(missing, number -> fresh);
        }
    }

    /** Keys are paused meanwhile, so this skips making room for the records: there nearly always is some. */
    private boolean createAtOnce(PartitionSet partitions, PartitionRecord fresh) {
        if (partitions.size() > PER_TRANSACTION) {
            return false;
        }
        List<Op> ops =
                new ArrayList<>(List.of(new Op.Check(Key.HEADER, group.header().version())));
        partitions.stream().forEach(number -> ops.add(new Op.Create<>(new Key.Partition(number), fresh)));
        return group.calls().call(group.ref(), new Request.Write(ops)) instanceof Reply.Written
                || group.records(partitions).size() == partitions.size();
    }

    /** Lifts the tokens of partitions that are to be replayed above all so far, each generation above the one before. */
    void liftTokens(Succession succession, PartitionSet replayed) {
        long floor = highestToken(succession.settings().records());
        for (Generation generation : succession.known().generations()) {
            PartitionSet some = Succession.setOf(
                    generation.partitions().stream().filter(replayed::contains).toList());
            floor += some.isEmpty() ? 0 : TOKEN_GAP;
            long token = floor;
            rewrite(some, (number, was) -> with(was, Math.max(was.token() + 1, token), was.checkpoint()), List.of());
        }
    }

    /** Sets checkpoints, with tokens raised by one. */
    void setCheckpoints(PartitionSet partitions, IntFunction<Optional<String>> checkpoints) {
        rewrite(
                partitions,
                (number, was) ->
                        with(was, was.token() + 1, checkpoints.apply(number).orElse(null)),
                List.of());
    }

    private long highestToken(int below) {
        LongAccumulator highest =
                new LongAccumulator(Math::max, group.header().value().tokenFloor());
        group.readRecords(
                PartitionSet.first(below),
                (number, record) -> highest.accumulate(record.value().token()));
        return highest.get();
    }

    /** An owner that is still named stays so: only its own release or its eviction proves that its work has ended. */
    private static PartitionRecord with(PartitionRecord was, long token, @Nullable String checkpoint) {
        return new PartitionRecord(
                was.name(),
                was.owner(),
                token,
                checkpoint,
                was.cause(),
                was.previous(),
                was.ending(),
                WorkStatus.UNKNOWN);
    }

    /** Returns false as soon as a guard fails. */
    private boolean rewrite(
            PartitionSet partitions, BiFunction<Integer, PartitionRecord, PartitionRecord> change, List<Op> guards) {
        for (List<Integer> some : Lists.partition(partitions.stream().boxed().toList(), PER_TRANSACTION)) {
            while (true) {
                List<Op> ops = new ArrayList<>(guards);
                group.records(Succession.setOf(some)).forEach((key, stored) -> {
                    PartitionRecord next = change.apply(key.number(), stored.value());
                    if (!next.equals(stored.value())) {
                        ops.add(new Op.Update<>(key, next, stored.version()));
                    }
                });
                if (ops.size() == guards.size()
                        || !(group.calls().call(group.ref(), new Request.Write(ops))
                                instanceof Reply.Rejected rejected)) {
                    break;
                }
                if (rejected.index() < guards.size()) {
                    return false;
                }
            }
        }
        return true;
    }
}
