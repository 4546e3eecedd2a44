package dev.leasehold.source;

import java.util.Optional;

/** The places before a partition's first remaining event and after its last. */
public record Bounds(Position start, Position end) {
    /** Why reading on from a position would miss events, if it would. */
    public Optional<String> gapAt(Position position) {
        if (!position.streamId().isEmpty() && !position.streamId().equals(end.streamId())) {
            return Optional.of(
                    "the stream was recreated: position " + position + " belongs to another one of its name");
        }
        if (position.offset() < start.offset()) {
            return Optional.of("events " + (position.offset() + 1) + " to " + start.offset()
                    + " are no longer in the stream, and follow position " + position);
        }
        if (position.offset() > end.offset()) {
            return Optional.of("the partition ends at " + end + ", before position " + position);
        }
        return Optional.empty();
    }
}
