package dev.leasehold.core.protocol;

import dev.leasehold.core.strategy.LoadBalancingStrategy;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/** Offers claimable partitions to the strategy at its own pace, and checks what it picks. */
final class Cycles {
    /** Keeps a strategy that picks nothing, and asks for no delay, from spinning. */
    private static final long IDLE_PAUSE = Turn.millis(10);

    private final Turn turn;
    private final Slots slots;
    private final Set<Slot> candidates = new LinkedHashSet<>();
    private Set<Integer> shown = Set.of();
    private long startedAt;
    private long nextAt = Long.MIN_VALUE;

    Cycles(Turn turn, Slots slots) {
        this.turn = turn;
        this.slots = slots;
    }

    void offer(Slot slot, boolean candidate) {
        if (candidate) {
            candidates.add(slot);
        } else {
            candidates.remove(slot);
        }
    }

    void advance(int share, int owned, Predicate<Slot> isFree) {
        if (candidates.isEmpty() || !turn.isDue(nextAt)) {
            return;
        }
        List<Integer> free = new ArrayList<>();
        List<Integer> held = new ArrayList<>();
        candidates.forEach(slot -> (isFree.test(slot) ? free : held).add(slot.partition));
        shown = new HashSet<>(free);
        shown.addAll(held);
        startedAt = turn.now();
        nextAt = Turn.NEVER;
        turn.emit(new Effect.Decide(new LoadBalancingStrategy.View(share, owned, free, held)));
    }

    void decided(LoadBalancingStrategy.Decision decision) {
        int picked = 0;
        for (int partition : decision.claims()) {
            Slot slot = slots.find(partition);
            if (!shown.contains(partition)) {
                turn.emit(new Effect.Problem(
                        "the strategy picked partition " + partition + ", which was not a candidate"));
            } else if (slot != null && candidates.remove(slot)) {
                slot.picked = true;
                slots.touch(slot);
                picked++;
            }
        }
        shown = Set.of();
        nextAt = startedAt + Math.max(decision.nextCycle().toNanos(), picked == 0 ? IDLE_PAUSE : 0);
    }
}
