package dev.leasehold.source;

import com.google.common.collect.Maps;
import java.util.List;
import java.util.Map;

/**
 * How far a group is behind a stream, by the checkpoints that it has told the source of. They trail by a second or so.
 *
 * @param lagEvents in all partitions
 * @param sealedEvents those of them in sealed partitions; a resize is over for the group when there are none
 */
public record GroupLag(String name, long lagEvents, long sealedEvents) {
    /** Of each group that the stream keeps events for, by name. */
    public static List<GroupLag> of(Source source) {
        return of(source, source.layout());
    }

    /** The same, taking the partitions to be sealed as in a layout from {@link Source#planResize}. */
    public static List<GroupLag> of(Source source, Layout layout) {
        Map<Integer, Bounds> bounds = source.bounds(layout.partitions());
        return source.retention().stream()
                .flatMap(retention -> retention.groups().entrySet().stream())
                .map(group -> new GroupLag(
                        group.getKey(),
                        lag(bounds, group.getValue()),
                        lag(Maps.filterKeys(bounds, layout::isSealed), group.getValue())))
                .toList();
    }

    private static long lag(Map<Integer, Bounds> bounds, Map<Integer, Long> passed) {
        return bounds.entrySet().stream()
                .mapToLong(entry -> entry.getValue().end().offset()
                        - passed.getOrDefault(
                                entry.getKey(), entry.getValue().start().offset()))
                .map(events -> Math.max(0, events))
                .sum();
    }
}
