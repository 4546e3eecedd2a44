package dev.leasehold.core.model;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.base.Utf8;
import java.time.Duration;
import java.util.Locale;
import java.util.regex.Pattern;

/** The limits of a group. Together they keep every request and reply below ZooKeeper's 1 MiB. */
public final class Limits {
    public static final int PARTITIONS = 100_000;
    public static final int AGENTS = 1_000;
    public static final int CHECKPOINT_BYTES = 4096;
    public static final int NAME_CHARACTERS = 128;
    public static final int REVISION_CHARACTERS = 64;
    public static final int ADDRESS_CHARACTERS = 256;
    public static final int WEIGHT = 1_000;
    public static final int PINS = 1_000;
    public static final int HISTORY_ENTRIES = 1_000;
    public static final Duration SHORTEST_LEASE = Duration.ofMillis(500);
    public static final Duration LONGEST_LEASE = Duration.ofHours(1);
    public static final Duration LONGEST_DELAY = Duration.ofDays(1);

    private static final Pattern GROUP = Pattern.compile("[A-Za-z0-9_][A-Za-z0-9_.-]*");
    private static final Pattern LABEL = Pattern.compile("[A-Za-z0-9_][A-Za-z0-9_.:@+/=-]*");

    private Limits() {}

    public static String checkGroupName(String name) {
        return checkName("group name", name, NAME_CHARACTERS, GROUP, "_ . -");
    }

    public static String checkAgentId(String id) {
        return checkName("agent id", id, NAME_CHARACTERS, LABEL, "_ . : @ + / = -");
    }

    /** Who the history says made a change. */
    public static void checkActor(String actor) {
        checkArgument(
                !actor.isBlank() && actor.length() <= 2 * NAME_CHARACTERS, "the actor's name has 1 to 256 characters");
    }

    public static String checkRevision(String revision) {
        return checkName("revision", revision, REVISION_CHARACTERS, LABEL, "_ . : @ + / = -");
    }

    public static int checkPartitionCount(int count) {
        checkArgument(count >= 1 && count <= PARTITIONS, "a group has 1 to 100,000 partitions, not %s", count);
        return count;
    }

    /** Any Unicode text is a name; names are compared exactly. */
    public static String checkPartitionName(String name) {
        int characters = name.codePointCount(0, name.length());
        checkArgument(characters > 0, "a partition name is empty");
        checkArgument(
                characters <= NAME_CHARACTERS, "a partition name has %s characters; the limit is 128", characters);
        checkArgument(
                name.codePoints().noneMatch(point -> Character.getType(point) == Character.SURROGATE),
                "a partition name holds half a surrogate pair, which is not Unicode text");
        return name;
    }

    /** Returns the delay in whole milliseconds, as it is stored. */
    public static Duration checkDelay(String what, Duration delay) {
        checkArgument(!delay.isNegative() && delay.compareTo(LONGEST_DELAY) <= 0, "the %s is from 0 to 24 hours", what);
        return Duration.ofMillis(delay.toMillis());
    }

    public static String checkCheckpoint(String position) {
        // Also rejects half a surrogate pair, which would not come back as it was written.
        int bytes = Utf8.encodedLength(position);
        checkArgument(bytes <= CHECKPOINT_BYTES, "a checkpoint holds at most 4 KiB; this one has %s bytes", bytes);
        return position;
    }

    public static Duration checkLeaseDuration(Duration duration) {
        checkArgument(
                duration.compareTo(SHORTEST_LEASE) >= 0 && duration.compareTo(LONGEST_LEASE) <= 0,
                "a lease lasts from 500 ms to 1 hour, not %s",
                duration.toString().substring(2).toLowerCase(Locale.ROOT));
        return duration;
    }

    private static String checkName(String what, String name, int limit, Pattern legal, String punctuation) {
        checkArgument(!name.isEmpty(), "the %s is empty", what);
        checkArgument(name.length() <= limit, "the %s has %s characters; the limit is %s", what, name.length(), limit);
        checkArgument(
                legal.matcher(name).matches(),
                "illegal %s \"%s\": use ASCII letters, digits and %s, and start with a letter, a digit or _",
                what,
                name.replaceAll("\\p{Cntrl}", "?"),
                punctuation);
        return name;
    }
}
