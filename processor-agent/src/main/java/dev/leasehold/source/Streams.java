package dev.leasehold.source;

import static com.google.common.base.Preconditions.checkArgument;

import java.time.Duration;
import java.util.UUID;
import java.util.regex.Pattern;

/** The rules and messages that all sources share. */
public final class Streams {
    /** The most partitions that a stream, like a group, may have. */
    public static final int MAX_PARTITIONS = 100_000;

    private static final Pattern NAME = Pattern.compile("[A-Za-z0-9][A-Za-z0-9._-]{0,127}");

    private Streams() {}

    public static String checkName(String stream) {
        checkArgument(
                NAME.matcher(stream).matches(),
                "\"%s\" cannot name a stream: use up to 128 letters, digits, dots, dashes and underscores,"
                        + " beginning with a letter or digit",
                stream);
        return stream;
    }

    public static void checkPartitions(int partitions) {
        checkArgument(
                partitions >= 1 && partitions <= MAX_PARTITIONS,
                "a stream has 1 to %s partitions, not %s",
                MAX_PARTITIONS,
                partitions);
    }

    public static void checkPeriod(Duration period) {
        checkArgument(!period.isNegative() && period.toDays() <= 36_500, "a retention period is 0 to 36500 days");
    }

    /** The end of {@link Source#create}: whoever created the stream, it must be what was asked for, or resized since. */
    public static void checkCreated(Source source, int partitions) {
        Generation current = source.layout().current();
        int actual = current.size();
        if (actual != partitions && current.firstPartition() == 0) {
            throw new SourceException("stream \"" + source.stream() + "\" already exists with " + actual
                    + " partitions, not " + partitions
                    + (source instanceof ResizableSource ? "; `leasehold stream resize` changes that" : ""));
        }
    }

    public static void checkFormat(String stream, long stored, int supported) {
        if (stored != supported) {
            throw new SourceException("stream \"" + stream + "\" is stored in format " + stored
                    + ", and this version of Leasehold reads format " + supported);
        }
    }

    public static SourceException missing(String stream) {
        return new SourceException(
                "stream \"" + stream + "\" does not exist; create it with `leasehold stream create`");
    }

    public static String newId() {
        return UUID.randomUUID().toString().substring(0, 8);
    }
}
