package dev.leasehold.admin;

import static com.google.common.base.Preconditions.checkArgument;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * All that a group needs to go on elsewhere: its settings, names, tokens and checkpoints, without its history.
 *
 * @param format {@value #FORMAT}
 * @param attributes facts that features attach to the group, such as its stream
 * @param tokenFloor no partition that is not listed had a higher token
 * @param partitions in order from 0, removed ones included
 */
public record GroupExport(
        int format,
        String group,
        boolean sealed,
        boolean named,
        boolean frozen,
        long restartGraceMillis,
        long settleDelayMillis,
        List<String> drained,
        Map<String, String> attributes,
        long tokenFloor,
        List<Partition> partitions) {

    public static final int FORMAT = 1;

    /** One partition's record, and what operators decided for it. */
    public record Partition(
            int partition,
            @Nullable String name,
            long fencingToken,
            @Nullable String checkpoint,
            boolean removed,
            boolean paused,
            @Nullable String pinnedTo,
            boolean pinStrict) {}

    public GroupExport {
        checkFormat(format);
        drained = List.copyOf(drained);
        attributes = Collections.unmodifiableMap(new TreeMap<>(Map.copyOf(attributes)));
        partitions = List.copyOf(partitions);
    }

    /** Call it before reading the rest of a file, whose shape may differ in another format. */
    public static void checkFormat(int format) {
        checkArgument(format >= 1, "this is not an export of a group");
        checkArgument(
                format == FORMAT,
                "the export is in format %s, and this version reads format %s; upgrade Leasehold",
                format,
                FORMAT);
    }
}
