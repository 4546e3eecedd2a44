package dev.leasehold.events;

import dev.leasehold.source.Bounds;
import dev.leasehold.source.Position;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What an event processor stores as a partition's checkpoint.
 *
 * @param copy whether it only echoes a position kept in the handler's database. One that is not a copy overrides the
 *     database, which is how an operator's reset reaches a group that processes exactly once.
 * @param finished whether the partition is sealed and its work has ended here, so that any agent may retire it
 */
public record Checkpoint(Position position, boolean copy, boolean finished) {
    private static final String COPY = "/db";
    private static final String FINISHED = "/end";

    public Checkpoint(Position position, boolean copy) {
        this(position, copy, false);
    }

    public static Checkpoint parse(String text) {
        String unfinished = withoutSuffix(text, FINISHED);
        return new Checkpoint(
                Position.parse(withoutSuffix(unfinished, COPY)), unfinished.endsWith(COPY), text.endsWith(FINISHED));
    }

    private static String withoutSuffix(String text, String suffix) {
        return text.endsWith(suffix) ? text.substring(0, text.length() - suffix.length()) : text;
    }

    /** Empty for any other text, such as an operator's "earliest" that no owner has resolved yet. */
    public static Optional<Checkpoint> whole(String text) {
        try {
            return Optional.of(parse(text))
                    .filter(parsed -> !parsed.position().streamId().isEmpty());
        } catch (IllegalArgumentException notAPosition) {
            return Optional.empty();
        }
    }

    /** How many of a partition's events follow a stored checkpoint: all, unless it is a position within the bounds. */
    public static long eventsAfter(@Nullable String stored, Bounds bounds) {
        Position from = Optional.ofNullable(stored)
                .flatMap(Checkpoint::whole)
                .map(Checkpoint::position)
                .filter(position -> bounds.gapAt(position).isEmpty())
                .orElse(bounds.start());
        return bounds.end().offset() - from.offset();
    }

    @Override
    public String toString() {
        return position + (copy ? COPY : "") + (finished ? FINISHED : "");
    }
}
