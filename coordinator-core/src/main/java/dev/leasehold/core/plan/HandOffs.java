package dev.leasehold.core.plan;

import dev.leasehold.core.model.Cause;
import dev.leasehold.core.model.PartitionSet;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Moves partitions away from their agents on request, and keeps the plan fair: where a plain move would not, the
 * receiver gives one back. Receivers are tried in ring order, so a partition that fails everywhere visits everyone.
 * A standby tier that holds nothing is the last resort.
 */
final class HandOffs {
    private HandOffs() {}

    static void apply(PartitionSet partitions, Placement placement, Seating seating) {
        PartitionSet stoodIn = PartitionSet.of(
                partitions.stream().filter(placement::hasStandIn).toArray());
        stoodIn.stream().forEach(placement::endStandIn);
        Quotas quotas = Quotas.fair(seating, placement);
        List<Deque<Integer>> spares = Stream.<Deque<Integer>>generate(ArrayDeque::new)
                .limit(seating.size())
                .toList();
        for (int partition = 0; partition < placement.partitions(); partition++) {
            int seat = placement.movableFrom(partition);
            if (seat != Assignment.NOBODY && !partitions.contains(partition)) {
                spares.get(seat).push(partition);
            }
        }
        partitions.stream().forEach(partition -> {
            int from = placement.movableFrom(partition);
            if (from == Assignment.NOBODY) {
                return;
            }
            if (stoodIn.contains(partition) && toStandby(partition, from, true, placement, seating)) {
                return;
            }
            OptionalInt roomy = placement.load(from) > quotas.floor(from)
                    ? others(from, seating)
                            .filter(to -> seating.profile(to).tier()
                                    <= seating.profile(from).tier())
                            .filter(to -> placement.load(to) < quotas.ceiling(to))
                            .findFirst()
                    : OptionalInt.empty();
            if (roomy.isPresent()) {
                placement.move(partition, roomy.getAsInt(), Cause.HANDED_OFF);
                return;
            }
            others(from, seating)
                    .filter(to -> !spares.get(to).isEmpty())
                    .findFirst()
                    .ifPresentOrElse(
                            to -> {
                                placement.move(partition, to, Cause.HANDED_OFF);
                                placement.move(spares.get(to).pop(), from, Cause.SWAPPED);
                            },
                            () -> toStandby(partition, from, false, placement, seating));
        });
    }

    /** Takes the standbys by tier and then by seat. Returns false if there is no further one with room. */
    private static boolean toStandby(
            int partition, int from, boolean fromStandby, Placement placement, Seating seating) {
        int tier = seating.profile(from).tier();
        Optional<Integer> next = others(from, seating)
                .filter(to -> seating.profile(to).tier() > tier
                        || (fromStandby && seating.profile(to).tier() == tier && to > from))
                .filter(to -> placement.load(to) < seating.profile(to).maxPartitions())
                .boxed()
                .min(Comparator.comparingInt((Integer to) -> seating.profile(to).tier())
                        .thenComparingInt(to -> to));
        next.ifPresent(to -> placement.standIn(partition, to));
        return next.isPresent();
    }

    private static IntStream others(int seat, Seating seating) {
        return IntStream.range(1, seating.size())
                .map(step -> (seat + step) % seating.size())
                .filter(seating::works);
    }
}
