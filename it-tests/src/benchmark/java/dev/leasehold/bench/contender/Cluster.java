package dev.leasehold.bench.contender;

import dev.leasehold.bench.ownership.Recorder.Seat;

/** A system whose servers are running. Only {@link Member}'s methods are ever timed. */
public interface Cluster extends AutoCloseable {
    /**
     * Creates a group with no members.
     *
     * @param forCrash a tuned system may now shorten its failure timeout, which under load would only hurt it
     */
    Group createGroup(int partitions, boolean forCrash) throws Exception;

    /** A count that grows with each request to the store, for as long as a group is open. */
    long requests();

    /** Whether the system may come to rest with shares that differ by more than one. */
    default boolean mayRestUneven() {
        return false;
    }

    interface Group extends AutoCloseable {
        /** Builds a member that reports to {@code seat}, but does not start it. Many threads call this at once. */
        Member member(Seat seat, boolean willCrash) throws Exception;
    }

    interface Member {
        /** Joins the group. It may block or return at once. */
        void start() throws Exception;

        /** Falls silent without telling anyone. */
        void crash() throws Exception;

        /** Leaves gracefully, or cleans up after a crash. */
        void close() throws Exception;
    }
}
