package dev.leasehold.events;

import dev.leasehold.core.model.Settings;
import dev.leasehold.source.Bounds;
import dev.leasehold.source.Layout;
import dev.leasehold.source.Position;
import java.util.HashMap;
import java.util.Map;

/**
 * Where a group begins in a partition that has no checkpoint.
 *
 * @param streamId the stream that this holds for
 * @param latestBelow partitions below this number existed when a group that starts from the latest event was made
 * @param wholeFrom partitions from this number on came after the group, which is due all their events
 */
record Origin(String streamId, int latestBelow, int wholeFrom) {
    static final Origin UNKNOWN = new Origin("", 0, Integer.MAX_VALUE);

    private static final String LATEST_BELOW = "stream.latestBelow";
    private static final String WHOLE_FROM = "stream.wholeFrom";

    /** The settings of a group that meets this stream for the first time. */
    static Settings mark(Settings settings, Layout stream, StartFrom startFrom) {
        Map<String, String> attributes = new HashMap<>(settings.attributes());
        String existing = String.valueOf(stream.current().end());
        attributes.put(WHOLE_FROM, existing);
        attributes.compute(LATEST_BELOW, (key, earlier) -> startFrom == StartFrom.LATEST ? existing : null);
        return settings.withAttributes(attributes);
    }

    static Origin of(Succession group) {
        Map<String, String> attributes = group.settings().attributes();
        return new Origin(
                group.known().streamId(),
                Integer.parseInt(attributes.getOrDefault(LATEST_BELOW, "" + UNKNOWN.latestBelow)),
                Integer.parseInt(attributes.getOrDefault(WHOLE_FROM, "" + UNKNOWN.wholeFrom)));
    }

    /** It lies before the bounds if events that were due are gone, so that reading halts and names them. */
    Position in(int partition, Bounds bounds) {
        Position start = bounds.start();
        if (!start.streamId().equals(streamId)) {
            return start;
        }
        if (partition < latestBelow) {
            return bounds.end();
        }
        return partition >= wholeFrom && start.offset() > 0 ? start.at(0) : start;
    }
}
