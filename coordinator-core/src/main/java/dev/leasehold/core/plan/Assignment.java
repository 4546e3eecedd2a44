package dev.leasehold.core.plan;

import dev.leasehold.core.model.Cause;
import java.util.Arrays;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The target of every partition, as runs of neighbours with the same target and cause. The planner hands out
 * neighbours together, so a plan's size follows the number of agents rather than of partitions.
 */
public final class Assignment {
    /** The seat of a partition that nobody should own. */
    public static final int NOBODY = -1;

    public static final Assignment EMPTY = new Assignment(new int[0], new int[0], new Cause[0]);

    private final int[] ends;
    private final int[] seats;
    private final Cause[] causes;

    /** Takes over the arrays: for each run, where it ends, its index among the plan's members, and its cause. */
    public Assignment(int[] ends, int[] seats, Cause[] causes) {
        this.ends = ends;
        this.seats = seats;
        this.causes = causes;
    }

    /** Packs one seat and one cause per partition into runs. */
    static Assignment pack(int[] seats, Cause[] causes) {
        int[] ends = new int[seats.length];
        int runs = 0;
        for (int next = 1; next <= seats.length; next++) {
            if (next == seats.length || seats[next] != seats[next - 1] || causes[next] != causes[next - 1]) {
                ends[runs++] = next;
            }
        }
        Assignment packed = new Assignment(Arrays.copyOf(ends, runs), new int[runs], new Cause[runs]);
        for (int run = 0; run < runs; run++) {
            packed.seats[run] = seats[ends[run] - 1];
            packed.causes[run] = causes[ends[run] - 1];
        }
        return packed;
    }

    public int runs() {
        return ends.length;
    }

    public int start(int run) {
        return run == 0 ? 0 : ends[run - 1];
    }

    public int end(int run) {
        return ends[run];
    }

    public int seat(int run) {
        return seats[run];
    }

    public Cause cause(int run) {
        return causes[run];
    }

    /** The run that holds the partition, or {@link #runs()} if it lies beyond all. */
    int runOf(int partition) {
        int found = Arrays.binarySearch(ends, partition);
        return found >= 0 ? found + 1 : -found - 1;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Assignment that
                && Arrays.equals(ends, that.ends)
                && Arrays.equals(seats, that.seats)
                && Arrays.equals(causes, that.causes);
    }

    @Override
    public int hashCode() {
        return 31 * Arrays.hashCode(ends) + Arrays.hashCode(seats);
    }

    @Override
    public String toString() {
        return IntStream.range(0, runs())
                .mapToObj(run -> start(run) + "-" + (end(run) - 1) + ":" + seat(run))
                .collect(Collectors.joining(" ", "[", "]"));
    }
}
