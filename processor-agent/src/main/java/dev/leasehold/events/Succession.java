package dev.leasehold.events;

import com.google.common.primitives.Ints;
import dev.leasehold.core.model.PartitionSet;
import dev.leasehold.core.model.Settings;
import dev.leasehold.source.Generation;
import dev.leasehold.source.Layout;
import dev.leasehold.source.ResizableSource;
import dev.leasehold.source.Source;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;

/**
 * Where a group stands in its stream's generations. It is all in the group's settings, so each step is one change of
 * the plan. A partition is <em>active</em>; or <em>waiting</em>, because an active one may hold earlier events of its
 * keys; or else <em>finished</em>. Only active partitions have owners, which keeps each key in order.
 *
 * @param known the generations that the group has records for
 */
record Succession(Settings settings, Layout known) {
    /** A group whose stream was never resized has one generation, and has not noted the stream's id. */
    static Succession of(Settings settings) {
        String noted = settings.attributes().get(Settings.GENERATIONS);
        return new Succession(
                settings,
                noted != null
                        ? Layout.parse(noted)
                        : new Layout(
                                "", List.of(new Generation(0, settings.active().end()))));
    }

    /** Starts in the last of these generations. */
    static Succession startingIn(Layout layout, Settings settings) {
        PartitionSet partitions = setOf(layout.current().partitions());
        return new Succession(settings.withActive(partitions), layout);
    }

    static Succession atStartOf(Layout layout, Settings settings) {
        return startingIn(new Layout(layout.streamId(), layout.generations().subList(0, 1)), settings);
    }

    /** The group's place among the generations that it knows, given what the stream looks like now. */
    Succession in(Source source, Layout stream) {
        if (!known.streamId().isEmpty()) {
            return known.streamId().equals(stream.streamId()) ? this : inRecreated(stream);
        }
        Generation oldest = stream.generations().get(0);
        int before = known.current().size();
        int size = oldest.firstPartition() == 0 ? oldest.size() : Math.min(oldest.firstPartition(), before);
        if (size < before && source instanceof ResizableSource) {
            return inRecreated(stream);
        }
        // A topic only gains partitions, whatever a Kafka broker that lags may say.
        Generation first = new Generation(0, Math.max(size, before));
        return startingIn(new Layout(stream.streamId(), List.of(first)), settings);
    }

    /** The old checkpoints halt their partitions until an operator sets them, and the others are read from the start. */
    private Succession inRecreated(Layout stream) {
        return atStartOf(stream, Origin.mark(settings, stream, StartFrom.EARLIEST));
    }

    /**
     * The stream's generations after those that the group knows. One stands in for any that were cleaned up meanwhile,
     * so that their events are not skipped unnoticed. It keeps the order, as a generation of any size does.
     */
    List<Generation> unheardOf(Layout stream) {
        List<Generation> later = new ArrayList<>();
        int next = known.current().end();
        int oldest = stream.generations().get(0).firstPartition();
        if (next < oldest) {
            later.add(new Generation(next, oldest - next));
        }
        stream.generations().stream()
                .filter(generation -> generation.firstPartition() >= next)
                .forEach(later::add);
        return later;
    }

    static PartitionSet setOf(Collection<Integer> partitions) {
        return PartitionSet.of(Ints.toArray(partitions));
    }

    /** Each waiting partition, with an active one that it waits for. */
    Map<Integer, Integer> waiting() {
        return known.waitingFor(settings.active()::contains);
    }

    /** These partitions, and all that may hold later events of their keys. */
    PartitionSet onwardFrom(PartitionSet partitions) {
        return partitions.plus(setOf(known.waitingFor(partitions::contains).keySet()));
    }

    PartitionSet all() {
        return setOf(known.partitions()).plus(settings.active());
    }

    PartitionSet finished() {
        return all().minus(onwardFrom(settings.active()));
    }

    /** With a generation that waits for the others, and without the finished ones that the stream has cleaned up. */
    Succession plus(Generation next, Layout stream) {
        int needed = Math.min(
                stream.generations().get(0).firstPartition(),
                settings.active().stream().min().orElse(0));
        List<Generation> kept = known.generations().stream()
                .filter(generation -> generation.end() > needed)
                .toList();
        return new Succession(settings.withRecords(next.end()), new Layout(stream.streamId(), kept).plus(next));
    }

    /** Retires active partitions, and starts those that waited for nothing else. */
    Succession finish(PartitionSet partitions) {
        return withUnfinished(
                settings.without(partitions), onwardFrom(settings.active()).minus(partitions));
    }

    /** Goes back to partitions that may be finished. What follows them waits again. */
    Succession reopen(PartitionSet partitions) {
        return withUnfinished(settings, settings.active().plus(partitions));
    }

    private Succession withUnfinished(Settings changed, PartitionSet unfinished) {
        PartitionSet waiting = setOf(known.waitingFor(unfinished::contains).keySet());
        return new Succession(changed.withActive(unfinished.minus(waiting)), known);
    }

    /** The settings to store. */
    Settings toSettings() {
        return known.current().firstPartition() > 0
                ? settings.withAttribute(Settings.GENERATIONS, known.toString())
                : settings.withoutAttribute(Settings.GENERATIONS);
    }
}
