package dev.leasehold.core.store;

/**
 * A value as the store had it.
 *
 * @param modifiedMillis on the store's wall clock; never for deciding who owns what
 */
public record Stored<V>(V value, int version, long modifiedMillis) {
    /** What the store holds after a write at this version. Versions wrap around, and skip {@link Op#ANY_VERSION}. */
    public Stored<V> next(V written, long atMillis) {
        return new Stored<>(written, version + 1 == Op.ANY_VERSION ? 0 : version + 1, atMillis);
    }

    public boolean isOlderThan(Stored<V> other) {
        return version - other.version < 0;
    }
}
