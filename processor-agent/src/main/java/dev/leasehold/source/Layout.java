package dev.leasehold.source;

import java.util.List;

/**
 * A stream's partitions.
 *
 * @param streamId differs from that of any earlier stream of the same name
 * @param generations oldest first; all but the last are sealed
 */
public record Layout(String streamId, List<Generation> generations) {
    public Layout {
        generations = List.copyOf(generations);
    }

    /** The generation that takes new events. */
    public Generation current() {
        return generations.get(generations.size() - 1);
    }

    /** The partitions of all generations. */
    public List<Integer> partitions() {
        return new Generation(
                        generations.get(0).firstPartition(),
                        current().end() - generations.get(0).firstPartition())
                .partitions();
    }
}
