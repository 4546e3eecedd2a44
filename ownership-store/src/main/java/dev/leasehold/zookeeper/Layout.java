package dev.leasehold.zookeeper;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.base.Splitter;
import dev.leasehold.core.model.Incarnation;
import dev.leasehold.core.store.Contents;
import dev.leasehold.core.store.GroupRef;
import dev.leasehold.core.store.Key;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Which node holds which key.
 *
 * <pre>
 * ROOT/groups/GROUP                   the header; below it, for each GENERATION:
 *   plan, clock, scaling, bells/N, history/EPOCH
 *   members/LEASE-NONCE-SEQUENCE
 *   evicted/LEASE-NONCE-SEQUENCE
 *   partitions/THOUSAND/NUMBER        in buckets, so that no listing outgrows a reply
 * </pre>
 */
final class Layout {
    private static final int BUCKET = 1_000;
    private static final Splitter SLASH = Splitter.on('/');

    private final String groups;

    Layout(String root) {
        groups = root + "/groups";
    }

    String groups() {
        return groups;
    }

    String generation(GroupRef group) {
        return groups + "/" + group.name() + "/" + group.generation();
    }

    String path(GroupRef group, Key<?> key) {
        return key instanceof Key.Header ? groups + "/" + group.name() : generation(group) + "/" + relative(key);
    }

    /** ZooKeeper appends the sequence number. */
    String memberPrefix(GroupRef group, int leaseMillis, long nonce) {
        return path(group, Key.Folder.MEMBERS) + "/" + leaseMillis + "-" + Long.toHexString(nonce) + "-";
    }

    /** The nodes that hold other nodes or no data, parents first. */
    List<String> scaffold(GroupRef group, int records) {
        List<String> paths = new ArrayList<>();
        if (group.generation() == 0) {
            for (int slash = groups.indexOf('/', 1); slash > 0; slash = groups.indexOf('/', slash + 1)) {
                paths.add(groups.substring(0, slash));
            }
            paths.add(groups);
            return paths;
        }
        String base = generation(group);
        paths.add(base);
        Stream.of("members", "evicted", "history", "clock", "bells", "partitions")
                .forEach(name -> paths.add(base + "/" + name));
        IntStream.range(0, Key.Bell.COUNT).forEach(bell -> paths.add(path(group, new Key.Bell(bell))));
        IntStream.range(0, (records + BUCKET - 1) / BUCKET)
                .forEach(bucket -> paths.add(base + "/partitions/" + bucket));
        return paths;
    }

    /** The group and key at a path, or null for a node that holds no key or that Leasehold did not create. */
    Contents.@Nullable Place place(String path) {
        try {
            return path.length() > groups.length()
                    ? place(SLASH.splitToList(path.substring(groups.length() + 1)))
                    : null;
        } catch (IllegalArgumentException foreign) {
            return null;
        }
    }

    private static Contents.@Nullable Place place(List<String> parts) {
        if (parts.size() < 3) {
            return parts.size() == 1 ? new Contents.Place(new GroupRef(parts.get(0), 0), Key.HEADER) : null;
        }
        String leaf = parts.get(parts.size() - 1);
        Key<?> key = switch (parts.get(2) + "/" + (parts.size() - 3)) {
            case "plan/0" -> Key.PLAN;
            case "members/0" -> Key.Folder.MEMBERS;
            case "evicted/0" -> Key.Folder.TOMBSTONES;
            case "clock/0" -> new Key.Clock();
            case "scaling/0" -> new Key.Scaling();
            case "members/1" -> new Key.OfMember(incarnation(leaf));
            case "evicted/1" -> new Key.Tombstone(incarnation(leaf));
            case "bells/1" -> new Key.Bell(Integer.parseInt(leaf));
            case "history/1" -> new Key.History(Long.parseLong(leaf));
            case "partitions/2" -> new Key.Partition(Integer.parseInt(leaf));
            default -> null;
        };
        return key == null ? null : new Contents.Place(new GroupRef(parts.get(0), Integer.parseInt(parts.get(1))), key);
    }

    static Incarnation incarnation(String name) {
        int first = name.indexOf('-');
        int second = name.indexOf('-', first + 1);
        checkArgument(first > 0 && second > 0, "\"%s\" is not the name of a member", name);
        return new Incarnation(
                Integer.parseInt(name, second + 1, name.length(), 10),
                Integer.parseInt(name, 0, first, 10),
                Long.parseUnsignedLong(name, first + 1, second, 16));
    }

    private static String name(Incarnation member) {
        String sequence = Integer.toString(member.sequence());
        return member.leaseMillis() + "-" + Long.toHexString(member.nonce()) + "-" + "0".repeat(10 - sequence.length())
                + sequence;
    }

    private static String relative(Key<?> key) {
        if (key instanceof Key.Partition partition) {
            return "partitions/" + partition.number() / BUCKET + "/" + partition.number();
        } else if (key instanceof Key.OfMember member) {
            return "members/" + name(member.incarnation());
        } else if (key instanceof Key.Tombstone tombstone) {
            return "evicted/" + name(tombstone.incarnation());
        } else if (key instanceof Key.Bell bell) {
            return "bells/" + bell.number();
        } else if (key instanceof Key.History history) {
            return "history/" + history.epoch();
        } else if (key instanceof Key.Scaling) {
            return "scaling";
        } else if (key instanceof Key.Folder folder) {
            return folder == Key.Folder.MEMBERS ? "members" : "evicted";
        }
        return key instanceof Key.Clock ? "clock" : "plan";
    }
}
