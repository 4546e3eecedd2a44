package dev.leasehold.source;

import java.util.List;
import java.util.stream.IntStream;

/**
 * The partitions that take a stream's new events during one stretch of its life. Partition numbers run on from one
 * generation to the next, so a number and its checkpoints never change their meaning.
 */
public record Generation(int firstPartition, int size) {
    /** One more than its last partition. */
    public int end() {
        return firstPartition + size;
    }

    public List<Integer> partitions() {
        return IntStream.range(firstPartition, end()).boxed().toList();
    }
}
