package dev.leasehold.core.model;

import java.util.Arrays;
import java.util.BitSet;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** An immutable set of partition numbers. */
public final class PartitionSet {
    public static final PartitionSet EMPTY = new PartitionSet(new BitSet());

    private final BitSet bits;

    private PartitionSet(BitSet bits) {
        this.bits = bits;
    }

    /** The partitions from 0 up to, but without, {@code count}. */
    public static PartitionSet first(int count) {
        BitSet bits = new BitSet(count);
        bits.set(0, count);
        return new PartitionSet(bits);
    }

    public static PartitionSet of(int... partitions) {
        BitSet bits = new BitSet();
        Arrays.stream(partitions).forEach(bits::set);
        return new PartitionSet(bits);
    }

    public static PartitionSet copyOf(BitSet bits) {
        return new PartitionSet((BitSet) bits.clone());
    }

    public boolean contains(int partition) {
        return partition >= 0 && bits.get(partition);
    }

    public int size() {
        return bits.cardinality();
    }

    public boolean isEmpty() {
        return bits.isEmpty();
    }

    /** One more than the highest partition in the set. */
    public int end() {
        return bits.length();
    }

    public IntStream stream() {
        return bits.stream();
    }

    public PartitionSet plus(PartitionSet other) {
        BitSet result = toBitSet();
        result.or(other.bits);
        return new PartitionSet(result);
    }

    public PartitionSet minus(PartitionSet other) {
        BitSet result = toBitSet();
        result.andNot(other.bits);
        return new PartitionSet(result);
    }

    public BitSet toBitSet() {
        return (BitSet) bits.clone();
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof PartitionSet set && bits.equals(set.bits);
    }

    @Override
    public int hashCode() {
        return bits.hashCode();
    }

    /** Ranges, such as {@code 0-3, 7}, cut short after the first few. */
    @Override
    public String toString() {
        StringJoiner ranges = new StringJoiner(", ").setEmptyValue("none");
        int first = bits.nextSetBit(0);
        for (int shown = 0; first >= 0 && shown < 12; shown++) {
            int end = bits.nextClearBit(first);
            ranges.add(end - first == 1 ? String.valueOf(first) : first + "-" + (end - 1));
            first = bits.nextSetBit(end);
        }
        return first < 0 ? ranges.toString() : ranges.add("...").toString();
    }
}
