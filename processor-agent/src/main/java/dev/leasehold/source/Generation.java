package dev.leasehold.source;

import com.google.common.base.Splitter;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The partitions that take a stream's new events during one stretch of its life. Partition numbers run on from one
 * generation to the next, so a number and its checkpoints never change their meaning.
 */
public record Generation(int firstPartition, int size) {
    /** Reads what {@link #toString} wrote. */
    public static Generation parse(String text) {
        List<String> parts = Splitter.on('+').splitToList(text);
        return new Generation(Integer.parseInt(parts.get(0)), Integer.parseInt(parts.get(1)));
    }

    /** One more than its last partition. */
    public int end() {
        return firstPartition + size;
    }

    public List<Integer> partitions() {
        return IntStream.range(firstPartition, end()).boxed().toList();
    }

    /** Its first partition and its size, as in {@code 16+48}. */
    @Override
    public String toString() {
        return firstPartition + "+" + size;
    }
}
