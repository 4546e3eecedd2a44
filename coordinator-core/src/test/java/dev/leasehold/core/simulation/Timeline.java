package dev.leasehold.core.simulation;

import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.SplittableRandom;

/** True time in nanoseconds, what is due to happen, and the run's only source of chance. */
final class Timeline {
    private static final int MOST_EVENTS_AT_ONE_INSTANT = 100_000;

    private record Event(long at, long order, Runnable action) implements Comparable<Event> {
        @Override
        public int compareTo(Event other) {
            return at != other.at ? Long.compare(at, other.at) : Long.compare(order, other.order);
        }
    }

    private final Queue<Event> events = new PriorityQueue<>();
    private final SplittableRandom random;
    private long now;
    private long scheduled;

    Timeline(long seed) {
        random = new SplittableRandom(seed);
    }

    static long ms(long millis) {
        return millis * 1_000_000;
    }

    static long seconds(long seconds) {
        return ms(1_000 * seconds);
    }

    long now() {
        return now;
    }

    void at(long time, Runnable action) {
        events.add(new Event(Math.max(now, time), scheduled++, action));
    }

    void after(long delay, Runnable action) {
        at(now + delay, action);
    }

    void runFor(long duration) {
        long end = now + duration;
        for (int atOnce = 0; !events.isEmpty() && events.element().at() <= end; ) {
            Event event = events.remove();
            atOnce = event.at() == now ? atOnce + 1 : 0;
            Promise.SELF_HEALING.require(atOnce < MOST_EVENTS_AT_ONE_INSTANT, "an agent spins without waiting");
            now = event.at();
            event.action().run();
        }
        now = end;
    }

    boolean chance(double probability) {
        return probability > 0 && random.nextDouble() < probability;
    }

    int below(int bound) {
        return random.nextInt(bound);
    }

    long between(long least, long most) {
        return random.nextLong(least, most + 1);
    }

    <T> T oneOf(List<T> choices) {
        return choices.get(below(choices.size()));
    }
}
