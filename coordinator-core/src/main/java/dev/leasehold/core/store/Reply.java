package dev.leasehold.core.store;

import dev.leasehold.core.model.Incarnation;
import dev.leasehold.core.model.LeaseholdException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The store's answer to a {@link Request}. */
public sealed interface Reply {

    /** Those of the keys that exist. */
    record Values(Map<Key<?>, Stored<?>> found) implements Reply {
        @SuppressWarnings("unchecked") // A store answers each key with that key's type.
        public <V> @Nullable Stored<V> get(Key<V> key) {
            return (Stored<V>) found.get(key);
        }
    }

    record Version(int version) implements Reply {}

    /** Oldest first. */
    record Listing(List<Incarnation> incarnations) implements Reply {}

    record Names(List<String> names) implements Reply {}

    /** The new member, and how many {@code others} there were at that moment. */
    record Joined(Incarnation incarnation, int others) implements Reply {}

    /** Done; {@code atMillis} is the store's wall clock if the request updated a value, and otherwise 0. */
    record Written(long atMillis) implements Reply {}

    /** Nothing was done, because of the step at {@code index}. */
    record Rejected(int index, Why why) implements Reply {
        public enum Why {
            MISSING,
            EXISTS,
            CHANGED,
            NOT_EMPTY
        }
    }

    /** No answer came. The request may have been applied, and may yet be. */
    record Lost(String cause) implements Reply {}

    /** Refused for a reason that trying again will not cure. */
    record Failed(LeaseholdException error) implements Reply {}
}
