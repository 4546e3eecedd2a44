package dev.leasehold.admin;

import dev.leasehold.core.model.Cause;
import dev.leasehold.core.model.Ending;
import dev.leasehold.core.model.PartitionRecord;
import dev.leasehold.core.model.Pin;
import dev.leasehold.core.plan.Member;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Says in words why a partition is where it is. Most partitions share their reason, so each text is kept once. */
final class Reasons {
    private final Map<String, String> texts = new HashMap<>();

    String of(PartitionRecord record, boolean owned, @Nullable Member target, Cause cause, @Nullable Pin pin) {
        String reason = compose(record, owned, target, cause);
        if (pin != null && target != null) {
            reason += target.id().equals(pin.agent())
                    ? "; pinned there"
                    : "; pinned to " + pin.agent() + ", which cannot take it now";
        }
        return texts.computeIfAbsent(reason, text -> text);
    }

    private static String compose(PartitionRecord record, boolean owned, @Nullable Member target, Cause cause) {
        PartitionRecord.Owner named = record.owner();
        // A record names a dead owner until it is claimed, and the plan says why nobody is going to.
        if (named != null && !owned && target != null && target.presence() == Member.Presence.PRESENT) {
            return "its owner " + named.id() + " has stopped renewing";
        }
        if (target == null) {
            return (owned ? "being released because " : "unowned because ") + cause.phrase();
        }
        if (target.presence() != Member.Presence.PRESENT) {
            return "kept for the return of " + target.id();
        }
        if (!record.names(target.incarnation())) {
            return "moving to " + target.id() + " because " + cause.phrase();
        }
        if (record.previous() == null) {
            return "claimed by its first owner";
        }
        String ending = switch (record.ending()) {
            case LAPSED -> "its lease lapsed";
            case TIMED_OUT -> "its work outlasted the handoff timeout";
            case ABANDONED -> "it was evicted";
            case RELEASED, NONE -> "it released the partition";
        };
        if (record.previous().equals(target.id())) {
            return "regained by " + target.id() + " after " + ending;
        }
        String moved =
                "moved from " + record.previous() + " because " + record.cause().phrase();
        return record.ending() == Ending.RELEASED ? moved : moved + " (" + ending + ")";
    }
}
