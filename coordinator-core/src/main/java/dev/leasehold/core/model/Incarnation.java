package dev.leasehold.core.model;

/**
 * One membership of one agent, from its join to its close or eviction. It carries the lease duration so that whoever
 * finds it in a record knows how long to wait, even when the member is gone.
 *
 * @param sequence the order of joining; never reused within a group
 * @param nonce chosen by the agent, so that it can recognise a join whose reply was lost
 */
public record Incarnation(int sequence, int leaseMillis, long nonce) implements Comparable<Incarnation> {
    public long leaseNanos() {
        return leaseMillis * 1_000_000L;
    }

    @Override
    public int compareTo(Incarnation other) {
        return Integer.compare(sequence, other.sequence);
    }
}
