package dev.leasehold.source;

import com.google.common.base.Joiner;
import com.google.common.base.Splitter;
import com.google.common.math.IntMath;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;

/**
 * A stream's partitions.
 *
 * @param streamId differs from that of any earlier stream of the same name
 * @param generations oldest first; all but the last are sealed, and those that were cleaned up are left out
 */
public record Layout(String streamId, List<Generation> generations) {
    public Layout {
        generations = List.copyOf(generations);
    }

    /** The generation that takes new events. */
    public Generation current() {
        return generations.get(generations.size() - 1);
    }

    /** Reads what {@link #toString} wrote. */
    public static Layout parse(String text) {
        List<String> words = Splitter.on(' ').splitToList(text);
        return new Layout(
                words.get(0), words.stream().skip(1).map(Generation::parse).toList());
    }

    /** The generations that take no more events, oldest first. */
    public List<Generation> sealed() {
        return generations.subList(0, generations.size() - 1);
    }

    /** Whether a partition takes no more events, also one whose generation has been cleaned up. */
    public boolean isSealed(int partition) {
        return partition < current().firstPartition();
    }

    /** The partitions of all generations. */
    public List<Integer> partitions() {
        return generations.stream()
                .flatMap(generation -> generation.partitions().stream())
                .toList();
    }

    /** This layout with a new generation after the current one. */
    public Layout plus(Generation next) {
        List<Generation> more = new ArrayList<>(generations);
        more.add(next);
        return new Layout(streamId, more);
    }

    /**
     * The partitions that may hold later events of a key than some unfinished partition does, each with one unfinished
     * partition that it waits for, and that waits for no other.
     *
     * <p>A key goes to its hash modulo the generation's size. Two partitions of successive generations therefore share
     * keys exactly if their places are equal modulo the greatest common divisor of the sizes.
     */
    public Map<Integer, Integer> waitingFor(IntPredicate unfinished) {
        Map<Integer, Integer> waiting = new HashMap<>();
        for (int i = 1; i < generations.size(); i++) {
            Generation older = generations.get(i - 1);
            Generation newer = generations.get(i);
            int divisor = IntMath.gcd(older.size(), newer.size());
            Map<Integer, Integer> byPlace = new HashMap<>();
            Map<Integer, Integer> byRemainder = new HashMap<>();
            for (int place = 0; place < older.size(); place++) {
                int feeder = older.firstPartition() + place;
                if (waiting.containsKey(feeder) || unfinished.test(feeder)) {
                    int awaited = waiting.getOrDefault(feeder, feeder);
                    byPlace.put(place, awaited);
                    byRemainder.putIfAbsent(place % divisor, awaited);
                }
            }
            for (int place = 0; place < newer.size(); place++) {
                // Any feeder would do. Preferring this one spreads the waiting partitions over all of them.
                Integer awaited = byPlace.getOrDefault(place % older.size(), byRemainder.get(place % divisor));
                if (awaited != null) {
                    waiting.put(newer.firstPartition() + place, awaited);
                }
            }
        }
        return waiting;
    }

    /** The id and the generations, as in {@code 3fa85f64 0+16 16+48}. */
    @Override
    public String toString() {
        return streamId + " " + Joiner.on(' ').join(generations);
    }
}
