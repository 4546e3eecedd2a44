package dev.leasehold.events;

import com.google.common.base.Ascii;
import dev.leasehold.source.Bounds;
import dev.leasehold.source.Position;
import dev.leasehold.source.Source;
import dev.leasehold.source.SourceException;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;

/**
 * Where an operator wants a partition to go on from. It can be stored as a checkpoint as it is, for the next owner to
 * resolve, so resetting needs no access to the source.
 */
public sealed interface Target {
    /** The complete position that this stands for now. */
    Position resolve(Source source, int partition, Bounds bounds);

    /** Reads {@code earliest}, {@code latest}, a time such as {@code 2027-01-02T10:00:00Z}, or a position. */
    static Target parse(String text) {
        try {
            return switch (Ascii.toLowerCase(text)) {
                case "earliest" -> End.EARLIEST;
                case "latest" -> End.LATEST;
                default ->
                    text.contains(":")
                            ? new After(OffsetDateTime.parse(text).toInstant())
                            : new At(Checkpoint.parse(text).position());
            };
        } catch (DateTimeParseException | IllegalArgumentException e) {
            throw new IllegalArgumentException(
                    "\"" + text
                            + "\" is not earliest, latest, a position such as 130 or 130@3fa85f64, or a time such as"
                            + " 2027-01-02T10:00:00Z",
                    e);
        }
    }

    enum End implements Target {
        EARLIEST,
        LATEST;

        @Override
        public Position resolve(Source source, int partition, Bounds bounds) {
            return this == EARLIEST ? bounds.start() : bounds.end();
        }

        @Override
        public String toString() {
            return Ascii.toLowerCase(name());
        }
    }

    /** Just before the first event that is newer than a time. */
    record After(Instant time) implements Target {
        @Override
        public Position resolve(Source source, int partition, Bounds bounds) {
            return source.locate(partition, time);
        }

        @Override
        public String toString() {
            return time.toString();
        }
    }

    /** A position, or only its offset. */
    record At(Position position) implements Target {
        @Override
        public Position resolve(Source source, int partition, Bounds bounds) {
            bounds.gapAt(position).ifPresent(gap -> {
                throw new SourceException("partition " + partition + " cannot go on from " + position + ": " + gap);
            });
            return position.cursor().isEmpty() ? source.locate(partition, position.offset()) : position;
        }

        @Override
        public String toString() {
            return position.toString();
        }
    }
}
