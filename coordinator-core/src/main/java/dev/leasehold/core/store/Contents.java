package dev.leasehold.core.store;

import static java.util.Objects.requireNonNull;

import dev.leasehold.core.model.Incarnation;
import dev.leasehold.core.store.Reply.Rejected.Why;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A store's data in memory, with the rules of {@link Request} but no connections or watches. Not thread-safe. */
public final class Contents {
    /** A key in a group. */
    public record Place(GroupRef group, Key<?> key) {
        public Place {
            group = key instanceof Key.Header ? new GroupRef(group.name(), 0) : group;
        }
    }

    private final Map<Place, Stored<?>> values = new LinkedHashMap<>();
    private final Map<Place, Set<Incarnation>> folders = new HashMap<>();

    /** Applies the request; {@code onChange} then hears of each changed key and folder. */
    public Reply apply(GroupRef group, Request request, long nowMillis, Consumer<Place> onChange) {
        if (request instanceof Request.Read read) {
            return read(group, read.keys());
        } else if (request instanceof Request.Watch watch) {
            return read(group, List.of(watch.key()));
        } else if (request instanceof Request.Peek peek) {
            Stored<?> stored = values.get(new Place(group, peek.key()));
            return stored == null ? new Reply.Rejected(0, Why.MISSING) : new Reply.Version(stored.version());
        } else if (request instanceof Request.ListFolder list) {
            Place folder = new Place(group, list.folder());
            return values.containsKey(folder)
                    ? new Reply.Listing(List.copyOf(children(folder)))
                    : new Reply.Rejected(0, Why.MISSING);
        } else if (request instanceof Request.Join join) {
            Place folder = new Place(group, Key.Folder.MEMBERS);
            Stored<?> members = values.get(folder);
            Incarnation joined =
                    new Incarnation(members == null ? 0 : members.version(), join.leaseMillis(), join.nonce());
            List<Op> ops = List.of(
                    new Op.Check(Key.HEADER, join.headerVersion()),
                    new Op.Create<>(new Key.OfMember(joined), join.state()),
                    Op.touch(Key.Folder.MEMBERS));
            Reply reply = write(group, ops, nowMillis, onChange);
            return reply instanceof Reply.Written
                    ? new Reply.Joined(joined, children(folder).size() - 1)
                    : reply;
        } else if (request instanceof Request.Write write) {
            return write(group, write.ops(), nowMillis, onChange);
        } else if (request instanceof Request.ListGroups) {
            return new Reply.Names(values.keySet().stream()
                    .filter(place -> place.key() instanceof Key.Header)
                    .map(place -> place.group().name())
                    .sorted()
                    .toList());
        } else if (request instanceof Request.Prepare) {
            prepare(group, nowMillis);
        } else if (request instanceof Request.Purge) {
            purge(group, onChange);
        }
        return new Reply.Written(0);
    }

    private Reply read(GroupRef group, List<? extends Key<?>> keys) {
        Map<Key<?>, Stored<?>> found = new HashMap<>();
        for (Key<?> key : keys) {
            Stored<?> stored = values.get(new Place(group, key));
            if (stored != null) {
                found.put(key, stored);
            }
        }
        return new Reply.Values(found);
    }

    /** Steps are judged against the state before the transaction: no caller names a key twice. */
    private Reply write(GroupRef group, List<Op> ops, long nowMillis, Consumer<Place> onChange) {
        for (int index = 0; index < ops.size(); index++) {
            Why why = objection(group, ops.get(index));
            if (why != null) {
                return new Reply.Rejected(index, why);
            }
        }
        Set<Place> changed = new LinkedHashSet<>();
        long atMillis = 0;
        for (Op op : ops) {
            Place place = new Place(group, op.key());
            if (op instanceof Op.Check) {
                continue;
            } else if (op instanceof Op.Update<?> update) {
                int version = requireNonNull(values.get(place)).version();
                values.put(place, new Stored<Object>(update.value(), version, 0).next(update.value(), nowMillis));
                atMillis = nowMillis;
            } else if (op instanceof Op.Create<?> create) {
                values.put(place, new Stored<>(create.value(), 0, nowMillis));
            } else {
                values.remove(place);
            }
            changed.add(place);
            Place folder = folderOf(place);
            if (folder != null && !(op instanceof Op.Update)) {
                Incarnation child = op.key() instanceof Key.OfMember member
                        ? member.incarnation()
                        : ((Key.Tombstone) op.key()).incarnation();
                if (!children(folder).remove(child)) {
                    children(folder).add(child);
                }
                changed.add(folder);
            }
        }
        changed.forEach(onChange);
        return new Reply.Written(atMillis);
    }

    private @Nullable Why objection(GroupRef group, Op op) {
        Place place = new Place(group, op.key());
        Stored<?> stored = values.get(place);
        if (op instanceof Op.Create) {
            Place folder = folderOf(place);
            Place parent = folder != null ? folder : new Place(group, new Key.Clock());
            if (!(op.key() instanceof Key.Header) && !values.containsKey(parent)) {
                return Why.MISSING;
            }
            return stored == null ? null : Why.EXISTS;
        }
        if (stored == null) {
            return Why.MISSING;
        }
        int version = op instanceof Op.Update<?> update
                ? update.version()
                : op instanceof Op.Delete delete ? delete.version() : ((Op.Check) op).version();
        if (version != Op.ANY_VERSION && version != stored.version()) {
            return Why.CHANGED;
        }
        return op instanceof Op.Delete
                        && op.key() instanceof Key.Folder
                        && !children(place).isEmpty()
                ? Why.NOT_EMPTY
                : null;
    }

    private void prepare(GroupRef group, long nowMillis) {
        if (group.generation() > 0) {
            Stream.<Key<?>>concat(
                            Stream.of(Key.Folder.MEMBERS, Key.Folder.TOMBSTONES, new Key.Clock()),
                            IntStream.range(0, Key.Bell.COUNT).mapToObj(Key.Bell::new))
                    .forEach(key ->
                            values.putIfAbsent(new Place(group, key), new Stored<>(Key.Mark.MARK, 0, nowMillis)));
        }
    }

    private void purge(GroupRef group, Consumer<Place> onChange) {
        List<Place> doomed = values.keySet().stream()
                .filter(place -> place.group().name().equals(group.name()))
                .filter(place -> place.group().generation() > 0 && place.group().generation() <= group.generation())
                .toList();
        doomed.forEach(values::remove);
        doomed.forEach(folders::remove);
        doomed.forEach(onChange);
    }

    private Set<Incarnation> children(Place folder) {
        return folders.computeIfAbsent(folder, unused -> new TreeSet<>());
    }

    private static @Nullable Place folderOf(Place place) {
        if (place.key() instanceof Key.OfMember) {
            return new Place(place.group(), Key.Folder.MEMBERS);
        }
        return place.key() instanceof Key.Tombstone ? new Place(place.group(), Key.Folder.TOMBSTONES) : null;
    }
}
