package dev.leasehold.core.model;

import com.google.common.base.Ascii;
import org.jspecify.annotations.Nullable;

/**
 * How a partition's work is going, as its owner tells operators.
 *
 * @param lagEvents how many events wait, or -1 if unknown
 * @param lagMillis the age of the oldest waiting event, or -1 if unknown
 * @param stalled whether the work cannot go on
 * @param error the last error, cut to 256 characters
 */
public record WorkStatus(
        long lagEvents,
        long lagMillis,
        boolean stalled,
        @Nullable String error) {
    public static final WorkStatus UNKNOWN = new WorkStatus(-1, -1, false, null);

    public WorkStatus {
        error = error == null ? null : Ascii.truncate(error, 256, "...");
    }
}
