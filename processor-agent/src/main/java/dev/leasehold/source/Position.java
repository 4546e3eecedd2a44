package dev.leasehold.source;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNullElse;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A place between two events of a partition, written {@code 130@3fa85f64}. An event's position is the place just after
 * it, so reading from there gives the next event.
 *
 * @param offset how many events the partition has had before this place
 * @param streamId tells the stream from an earlier one of the same name; empty if the position is only an offset
 * @param cursor what else the store needs to find the place, such as a Redis entry id; often empty
 */
public record Position(long offset, String streamId, String cursor) {
    private static final Pattern TEXT = Pattern.compile("(\\d{1,18})(?:@([\\w-]+)(?:\\.([\\w-]+))?)?");

    public Position(long offset, String streamId) {
        this(offset, streamId, "");
    }

    /** Reads what {@link #toString} wrote, or a bare offset. */
    public static Position parse(String text) {
        Matcher parts = TEXT.matcher(text);
        checkArgument(parts.matches(), "\"%s\" is not a position; one looks like 130 or 130@3fa85f64", text);
        return new Position(
                Long.parseLong(parts.group(1)),
                requireNonNullElse(parts.group(2), ""),
                requireNonNullElse(parts.group(3), ""));
    }

    /** Another offset of the same stream, without a cursor. */
    public Position at(long otherOffset) {
        return new Position(otherOffset, streamId);
    }

    @Override
    public String toString() {
        return offset + (streamId.isEmpty() ? "" : "@" + streamId) + (cursor.isEmpty() ? "" : "." + cursor);
    }

    /** Whether this is at or after a place in the same partition. A cursor outranks an offset, which can be low. */
    public boolean hasReached(Position other) {
        return streamId.equals(other.streamId)
                && (offset >= other.offset || (!cursor.isEmpty() && cursor.equals(other.cursor)));
    }
}
