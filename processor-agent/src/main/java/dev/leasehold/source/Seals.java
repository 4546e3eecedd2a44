package dev.leasehold.source;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Sets;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiPredicate;

/** Tells one reader which of its partitions have ended. It asks the source nothing until one may be sealed. */
public final class Seals {
    private final Source source;
    private final BiPredicate<Position, Position> hasReached;
    private int sealedBelow;

    public Seals(Source source) {
        this(source, Position::hasReached);
    }

    /** {@code hasReached} says whether nothing lies between a position and a sealed partition's end. */
    public Seals(Source source, BiPredicate<Position, Position> hasReached) {
        this.hasReached = hasReached;
        this.source = source;
    }

    /** The partitions below this number may be sealed. Too high a number costs one request. */
    public void suspectBelow(int partition) {
        sealedBelow = partition;
    }

    /** What a read found, plus an end for each sealed partition that has nothing after its position. */
    public List<Fetch> withEnds(Map<Integer, Position> from, List<Fetch> found) {
        if (sealedBelow == 0) {
            return found;
        }
        Set<Integer> quiet = new HashSet<>(Sets.filter(from.keySet(), partition -> partition < sealedBelow));
        found.forEach(fetch -> quiet.remove(fetch.partition()));
        if (quiet.isEmpty()) {
            return found;
        }
        // The layout first: only bounds that are read after the seal was seen are final.
        sealedBelow = source.layout().current().firstPartition();
        quiet.removeIf(partition -> partition >= sealedBelow);
        List<Fetch> all = new ArrayList<>(found);
        source.bounds(quiet).forEach((partition, bounds) -> {
            Position position = requireNonNull(from.get(partition));
            Optional<String> gap = bounds.gapAt(position);
            if (gap.isPresent()) {
                all.add(new Fetch.Gap(partition, gap.get()));
            } else if (hasReached.test(position, bounds.end())) {
                // Entries that were deleted unread leave the offset low, which would show as lag for ever.
                all.add(
                        position.offset() < bounds.end().offset()
                                ? new Fetch.Batch(partition, List.of(), bounds.end(), 0)
                                : new Fetch.End(partition));
            }
        });
        return all;
    }
}
