package dev.leasehold.admin;

import dev.leasehold.core.plan.Move;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A partition changes its target.
 *
 * @param name null unless the group's partitions are named
 * @param from null for nobody
 * @param to null for nobody
 */
public record PartitionMove(
        int partition,
        @Nullable String name,
        @Nullable String from,
        @Nullable String to,
        String reason) {

    static Stream<PartitionMove> each(Move move, IntFunction<@Nullable String> names) {
        return IntStream.rangeClosed(move.first(), move.last())
                .mapToObj(number -> of(move, number, names.apply(number)));
    }

    static PartitionMove of(Move move, int number, @Nullable String name) {
        return new PartitionMove(
                number, name, move.from(), move.to(), move.cause().phrase());
    }
}
