package dev.leasehold.bench.events;

/** A store, and the loop with which people usually consume from it. */
interface Rival extends AutoCloseable {
    String loopName();

    /** How many times the loop's throughput Leasehold should reach. */
    double targetRatio();

    String uri();

    /** Events in one round's backlog; a multiple of 16,000. */
    int backlog();

    /** Whether a round uses its backlog up. The work before the first event then counts too. */
    default boolean needsFreshBacklog() {
        return false;
    }

    /** Handles a backlog like that of the stream. */
    Tally consume(String stream, int events) throws Exception;

    @Override
    void close();
}
