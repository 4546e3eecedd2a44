package dev.leasehold.core.store;

/** One step of a transaction. */
public sealed interface Op {
    int ANY_VERSION = -1;

    Key<?> key();

    record Create<V>(Key<V> key, V value) implements Op {}

    record Update<V>(Key<V> key, V value, int version) implements Op {}

    record Delete(Key<?> key, int version) implements Op {}

    record Check(Key<?> key, int version) implements Op {}

    static Op touch(Key<Key.Mark> key) {
        return new Update<>(key, Key.Mark.MARK, ANY_VERSION);
    }
}
