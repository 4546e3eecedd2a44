package dev.leasehold.events;

import com.google.common.base.Ascii;
import dev.leasehold.source.Event;
import dev.leasehold.source.NewEvent;

/** Takes the events that a handler has given up on. */
@FunctionalInterface
public interface DeadLetters {
    /** If this throws, the partition stays blocked and the event is tried again. */
    void accept(Event event, Throwable failure) throws Exception;

    /** Sends each event to another stream, with the headers {@code leasehold-error} and {@code leasehold-origin}. */
    static DeadLetters sendTo(Router router) {
        return (event, failure) -> router.send(NewEvent.copyOf(event)
                .withHeader(
                        "leasehold-error",
                        Ascii.truncate(failure.toString().replace('\0', ' '), 1000, "...")
                                .replaceAll("\\p{Cs}", "?"))
                .withHeader("leasehold-origin", event.partition() + ":" + event.position()));
    }
}
