package dev.leasehold.core.protocol;

import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** An agent's slots, and which of them need looking at, so that a step costs what changed and not what is owned. */
final class Slots {
    private record Alarm(long at, int partition) {}

    private final Turn turn;
    private final Map<Integer, Slot> byPartition = new LinkedHashMap<>();
    private final Queue<Slot> touched = new ArrayDeque<>();
    private final Queue<Alarm> alarms = new PriorityQueue<>(Comparator.comparingLong(Alarm::at));

    Slots(Turn turn) {
        this.turn = turn;
    }

    Collection<Slot> all() {
        return byPartition.values();
    }

    @Nullable
    Slot find(int partition) {
        return byPartition.get(partition);
    }

    Slot open(int partition) {
        return byPartition.computeIfAbsent(partition, Slot::new);
    }

    void forget(Slot slot) {
        byPartition.remove(slot.partition, slot);
    }

    void touch(Slot slot) {
        if (!slot.touched) {
            slot.touched = true;
            touched.add(slot);
        }
    }

    /** Notes that the slot's read or write is over. */
    Slot idle(Slot slot) {
        slot.busy = false;
        touch(slot);
        return slot;
    }

    void touchAt(long at, Slot slot) {
        alarms.add(new Alarm(at, slot.partition));
        turn.wakeBy(at);
    }

    /** Hands over every slot that was touched, also meanwhile. */
    void drain(Consumer<Slot> visitor) {
        while (!alarms.isEmpty() && turn.isDue(alarms.element().at())) {
            Slot slot = find(alarms.remove().partition());
            if (slot != null) {
                touch(slot);
            }
        }
        for (Slot slot = touched.poll(); slot != null; slot = touched.poll()) {
            slot.touched = false;
            visitor.accept(slot);
        }
    }
}
