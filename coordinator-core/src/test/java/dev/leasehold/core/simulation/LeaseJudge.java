package dev.leasehold.core.simulation;

import dev.leasehold.core.model.Ending;
import dev.leasehold.core.model.PartitionRecord;
import dev.leasehold.core.protocol.Effect;
import dev.leasehold.core.store.Key;
import dev.leasehold.core.store.Op;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Checks the promises about leases and records, on every effect and every committed write. */
final class LeaseJudge {
    /** Every lease so far, oldest first. */
    final List<Work> leases = new ArrayList<>();

    final List<Work> timedOut = new ArrayList<>();

    private final World world;
    private final Map<Integer, PartitionRecord> records = new HashMap<>();
    private final Map<Integer, List<Work>> byPartition = new HashMap<>();

    LeaseJudge(World world) {
        this.world = world;
    }

    PartitionRecord record(int partition) {
        return records.get(partition);
    }

    List<Work> leasesOn(int partition) {
        return byPartition.getOrDefault(partition, List.of());
    }

    /** Judges an effect of the step that the agent made at {@code now} on its own clock. */
    void emitted(SimulatedAgent agent, Effect effect, long now) {
        if (effect instanceof Effect.Start start) {
            started(new Work(world, agent, start.grant()));
        } else if (effect instanceof Effect.Stop stop) {
            stopped(agent.works.get(stop.grant()), now);
        } else if (effect instanceof Effect.Lose lose) {
            lost(agent.works.get(lose.grant()), lose.reason(), now);
        } else if (effect instanceof Effect.Acknowledge acknowledge) {
            Work work = agent.works.get(acknowledge.grant());
            Promise.WELL_BEHAVED.require(work != null && !work.dismissed, "%s follows the dismissal", effect);
            Position stored = Position.parse(record(work.partition()).checkpoint());
            Promise.CHECKPOINTS_KEPT.require(
                    stored.compareTo(Position.parse(acknowledge.position())) >= 0,
                    "%s, but %s is stored",
                    effect,
                    stored);
        } else if (effect instanceof Effect.Dismiss dismiss) {
            Work work = agent.works.get(dismiss.grant());
            Promise.WELL_BEHAVED.require(!work.isValid(), "%s is dismissed while it is valid", work);
            work.dismissed = true;
            // Later, since the effects of this step have yet to be carried out.
            world.time.after(0, work::forgetIfOver);
        } else if (effect instanceof Effect.Halt halt) {
            Promise.SELF_HEALING.require(
                    halt.error() == null ? agent.closing : agent.refusedAtStart, "%s gave up: %s", agent, halt);
            agent.works
                    .values()
                    .forEach(work -> Promise.WELL_BEHAVED.require(work.dismissed, "%s outlives its agent", work));
        }
    }

    void committed(Op op) {
        if (op instanceof Op.Create<?> create && create.key() instanceof Key.Partition key) {
            records.put(key.number(), (PartitionRecord) create.value());
        } else if (op instanceof Op.Update<?> update && update.key() instanceof Key.Partition key) {
            PartitionRecord after = (PartitionRecord) update.value();
            changed(key.number(), records.put(key.number(), after), after);
        } else if (op instanceof Op.Create && op.key() instanceof Key.Tombstone tombstone) {
            for (Work work : leases) {
                if (work.incarnation().equals(tombstone.incarnation())) {
                    Promise.TOMBSTONE_PROVES_LAPSE.require(!work.isValid(), "%s is still valid", work);
                }
            }
        }
    }

    private void started(Work work) {
        for (Work other : leasesOn(work.partition())) {
            Promise.EXCLUSIVE.require(!(work.isValid() && other.isValid()), "%s and %s are both valid", work, other);
            Promise.TOKENS_GROW.require(other.token() != work.token(), "%s has the token of %s", work, other);
            Promise.WELL_BEHAVED.require(
                    !other.agent.equals(work.agent) || other.isFinished(), "%s starts while %s works", work, other);
        }
        PartitionRecord record = record(work.partition());
        if (work.isValid()) {
            requireShown(work, record);
            Promise.CHECKPOINTS_KEPT.require(
                    work.position.equals(Position.parse(record.checkpoint())),
                    "%s does not start from %s",
                    work,
                    record);
        }
        leases.add(work);
        byPartition
                .computeIfAbsent(work.partition(), unused -> new ArrayList<>())
                .add(work);
        work.agent.works.put(work.grant, work);
        int maximum = work.agent.spec.maxPartitions;
        Promise.WITHIN_MAXIMUM.require(
                work.agent.works.size() <= maximum || work.agent.partitions().size() <= maximum,
                "%s is one more than %s",
                work,
                maximum);
    }

    private void stopped(Work work, long now) {
        work.askedToStopAt = now;
        Promise.UNDISTURBED.require(
                work.agent.closing || work.released || world.plans.tookAway(work), "%s is stopped for no reason", work);
    }

    private void lost(Work work, String reason, long now) {
        work.lost = true;
        Promise.WELL_BEHAVED.require(!work.isValid(), "%s is lost but valid", work);
        if (reason.contains("handoff timeout")) {
            timedOut.add(work);
            boolean waited = work.askedToStopAt >= 0 && now - work.askedToStopAt >= work.agent.spec.handoffTimeout;
            Promise.ORDERLY.require(waited || work.agent.closing, "%s is fenced before its handoff timeout", work);
        } else {
            Promise.UNDISTURBED.require(work.agent.troubled || !world.isFaultless(), "%s is lost: %s", work, reason);
        }
    }

    private void changed(int partition, PartitionRecord before, PartitionRecord after) {
        Position from = Position.parse(before.checkpoint());
        Position to = Position.parse(after.checkpoint());
        Promise.CHECKPOINTS_FENCED.require(
                to.equals(from) || (to.compareTo(from) > 0 && to.token() == before.token() && before.owner() != null),
                "partition %s goes from %s to %s",
                partition,
                before,
                after);
        boolean claim = after.token() > before.token();
        Promise.TOKENS_GROW.require(
                claim
                        || (after.token() == before.token()
                                && (after.owner() == null || after.owner().equals(before.owner()))),
                "partition %s goes from %s to %s",
                partition,
                before,
                after);
        boolean ends = before.owner() != null && (claim || after.owner() == null);
        for (Work work : leasesOn(partition)) {
            if (work.isValid()) {
                requireShown(work, after);
            }
            if (ends && work.token() == before.token() && after.ending() == Ending.RELEASED) {
                Promise.ORDERLY.require(
                        work.isFinished() && to.equals(work.position),
                        "%s at %s is released as %s",
                        work,
                        work.position,
                        after);
            }
        }
        if (ends) {
            Promise.EXPLAINED.require(
                    before.owner().id().equals(after.previous()) && after.ending() != Ending.NONE,
                    "%s does not say what became of %s",
                    after,
                    before.owner());
        }
        if (claim) {
            Promise.EXPLAINED.require(
                    world.plans.gave(partition, after), "no plan accounts for %s on partition %s", after, partition);
        }
    }

    private static void requireShown(Work work, PartitionRecord record) {
        Promise.EXCLUSIVE.require(
                record.token() == work.token() && record.names(work.incarnation()),
                "%s is valid, but the record is %s",
                work,
                record);
    }
}
