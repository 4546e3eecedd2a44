package dev.leasehold.core.protocol;

import com.google.common.collect.Lists;
import dev.leasehold.core.model.Incarnation;
import dev.leasehold.core.model.Limits;
import dev.leasehold.core.store.Key;
import dev.leasehold.core.store.Op;
import dev.leasehold.core.store.Reply;
import dev.leasehold.core.store.Request;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Collects old tombstones. Claimers read a tombstone within moments of its creation; one that comes for it after the
 * sweep falls back on waiting a lease duration, so collecting early costs time but never safety.
 */
final class Sweeper {
    private static final int LEASES_BETWEEN_SWEEPS = 6;

    private final Turn turn;
    private final Exchange exchange;
    private final AgentConfig config;
    private Set<Incarnation> seenLastTime = Set.of();
    private long sweepAt = Turn.NEVER;

    Sweeper(Turn turn, Exchange exchange, AgentConfig config) {
        this.turn = turn;
        this.exchange = exchange;
        this.config = config;
    }

    /** Called on the oldest agent only. */
    void advance() {
        if (sweepAt == Turn.NEVER) {
            sweepAt = turn.now() + config.renewalIntervalNanos();
        }
        if (turn.isDue(sweepAt)) {
            sweepAt = turn.now() + LEASES_BETWEEN_SWEEPS * config.leaseNanos();
            exchange.send(new Request.ListFolder(Key.Folder.TOMBSTONES, false), reply -> {
                if (reply instanceof Reply.Listing listing) {
                    sweep(listing.incarnations());
                }
            });
        }
    }

    /** The count is bounded too, for groups whose agents never live to sweep twice. */
    private void sweep(List<Incarnation> tombstones) {
        List<Op> deletes = IntStream.range(0, tombstones.size())
                .filter(i -> i < tombstones.size() - Limits.AGENTS || seenLastTime.contains(tombstones.get(i)))
                .<Op>mapToObj(i -> new Op.Delete(new Key.Tombstone(tombstones.get(i)), Op.ANY_VERSION))
                .toList();
        Lists.partition(deletes, Limits.AGENTS).forEach(batch -> exchange.send(new Request.Write(batch), reply -> {}));
        seenLastTime = Set.copyOf(tombstones);
    }
}
