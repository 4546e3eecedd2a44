package dev.leasehold.core.plan;

import dev.leasehold.core.model.Cause;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The partitions from {@code first} to {@code last} change their target; null stands for nobody. */
public record Move(
        int first,
        int last,
        @Nullable String from,
        @Nullable String to,
        Cause cause) {

    /** Every difference between the two plans' targets, by agent id, in partition order. */
    public static List<Move> between(Plan before, Plan after) {
        List<Move> moves = new ArrayList<>();
        Assignment old = before.assignment();
        Assignment next = after.assignment();
        for (int run = 0; run < next.runs(); run++) {
            for (int first = next.start(run); first < next.end(run); ) {
                int oldRun = old.runOf(first);
                int end = oldRun == old.runs() ? next.end(run) : Math.min(next.end(run), old.end(oldRun));
                String from = idOf(before.targetOf(first));
                String to = idOf(after.targetOf(first));
                if (!Objects.equals(from, to)) {
                    moves.add(new Move(first, end - 1, from, to, next.cause(run)));
                }
                first = end;
            }
        }
        return moves;
    }

    public int count() {
        return last - first + 1;
    }

    private static @Nullable String idOf(@Nullable Member member) {
        return member == null ? null : member.id();
    }
}
