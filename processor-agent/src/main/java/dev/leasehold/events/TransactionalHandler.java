package dev.leasehold.events;

import dev.leasehold.source.Event;
import java.sql.Connection;
import java.util.List;

/** Writes a batch of events to a database, in a transaction that also stores their position. */
@FunctionalInterface
public interface TransactionalHandler {
    /** Do not commit, roll back or close the connection. If this throws, nothing is committed. */
    void handle(List<Event> events, Connection transaction, PartitionContext partition) throws Exception;
}
