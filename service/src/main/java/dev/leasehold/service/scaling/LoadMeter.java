package dev.leasehold.service.scaling;

import static java.util.Objects.requireNonNullElseGet;

import com.google.common.collect.Maps;
import dev.leasehold.admin.GroupDescription;
import dev.leasehold.admin.PartitionDescription;
import dev.leasehold.core.model.LeaseholdException;
import dev.leasehold.events.Checkpoint;
import dev.leasehold.source.Layout;
import dev.leasehold.source.Source;
import dev.leasehold.source.SourceException;
import dev.leasehold.source.Sources;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Takes each partition's lag from its owner or, where none reports it, from the source and the checkpoint. */
final class LoadMeter implements AutoCloseable {
    private final @Nullable String uri;
    private final @Nullable String stream;
    private volatile @Nullable Source source;

    /** What the source says: lags by partition, and how many partitions take new events. */
    private record Measured(
            Map<Integer, Long> lags, @Nullable Integer openPartitions) {
        static final Measured NOTHING = new Measured(Map.of(), null);
    }

    LoadMeter(@Nullable String uri, @Nullable String stream) {
        this.uri = uri;
        this.stream = stream;
        if (uri != null) {
            // Opening connects to nothing, and refuses a malformed URI or name while the service starts.
            Sources.open(uri, Objects.requireNonNullElse(stream, "any")).close();
        }
    }

    Load measure(GroupDescription group) {
        List<PartitionDescription> unreported = group.partitions().stream()
                .filter(partition -> partition.lagEvents() == null)
                .toList();
        Measured measured = Measured.NOTHING;
        String missing = null;
        try {
            measured = unreported.isEmpty() ? measured : fromSource(group, unreported);
        } catch (SourceException | LeaseholdException e) {
            missing = e.getMessage();
        }
        Map<Integer, Long> beyond = new HashMap<>(measured.lags());
        List<Long> workable = new ArrayList<>();
        long total = 0;
        int busy = 0;
        boolean stalled = false;
        boolean workableIsKnown = true;
        for (PartitionDescription partition : group.partitions()) {
            Long fromSource = beyond.remove(partition.partition());
            Long lag = fromSource != null ? fromSource : partition.lagEvents();
            busy += lag == null || lag > 0 ? 1 : 0;
            if (lag == null) {
                workableIsKnown &= partition.paused();
                missing = requireNonNullElseGet(
                        missing,
                        () -> "no agent reports the lag of partition " + partition.label()
                                + ", and the service's configuration has no source for the group");
                continue;
            }
            total += lag;
            stalled |= partition.stalled() && lag > 0;
            if (!partition.paused() && !partition.stalled()) {
                workable.add(lag);
            }
        }
        workable.addAll(beyond.values());
        total += beyond.values().stream().mapToLong(Long::longValue).sum();
        // In a resize the active partitions dwindle before the next start, and some that are at their end still count.
        Integer open = measured.openPartitions() != null
                ? measured.openPartitions()
                : group.settings().resizedTo();
        int partitions = open == null ? group.partitions().size() : Math.max(busy, open);
        return new Load(group.summarize().agents(), partitions, total, workable, stalled, missing, workableIsKnown);
    }

    /**
     * Also of the partitions that the stream gained while no agent was there to add them to the group. One that waits
     * after a resize can use no agent yet, so it counts towards the partition that it waits for, as in an owner's report.
     */
    private Measured fromSource(GroupDescription group, List<PartitionDescription> unreported) {
        if (uri == null) {
            return Measured.NOTHING;
        }
        Source open = open(uri, group);
        Layout layout = open.layout();
        Set<Integer> active =
                group.partitions().stream().map(PartitionDescription::partition).collect(Collectors.toSet());
        Map<Integer, PartitionDescription> asked = Maps.uniqueIndex(unreported, PartitionDescription::partition);
        Map<Integer, Integer> waiting = layout.waitingFor(active::contains);
        int last = Collections.max(active);
        Map<Integer, Long> passed = layout.sealed().isEmpty()
                ? Map.of()
                : open.retention()
                        .map(retention -> retention.groups().get(group.name()))
                        .orElse(Map.of());
        Map<Integer, Long> lags = new HashMap<>(Maps.transformValues(asked, any -> 0L));
        List<Integer> wanted = layout.partitions().stream()
                .filter(number -> asked.containsKey(waiting.getOrDefault(number, number))
                        || (number > last && !waiting.containsKey(number)))
                .toList();
        open.bounds(wanted).forEach((number, bounds) -> {
            PartitionDescription known = asked.get(number);
            Long offset = passed.get(number);
            String checkpoint = known != null
                    ? known.checkpoint()
                    : offset == null ? null : bounds.end().at(offset).toString();
            lags.merge(waiting.getOrDefault(number, number), Checkpoint.eventsAfter(checkpoint, bounds), Long::sum);
        });
        return new Measured(lags, layout.current().size());
    }

    private Source open(String at, GroupDescription group) {
        String bound = group.settings().stream();
        String name = stream != null || bound == null ? stream : bound.substring(bound.indexOf('/') + 1);
        if (name == null) {
            throw new LeaseholdException(
                    LeaseholdException.Kind.CONFLICT,
                    "the group reads no stream yet; name one in the service's configuration");
        }
        Source open = source;
        if (open == null || !open.stream().equals(name)) {
            close();
            open = Sources.open(at, name);
            source = open;
        }
        if (bound != null && !bound.equals(open.kind() + "/" + name)) {
            throw new LeaseholdException(
                    LeaseholdException.Kind.CONFLICT,
                    "the group reads " + bound + ", not the stream in the service's configuration");
        }
        return open;
    }

    @Override
    public void close() {
        Source open = source;
        if (open != null) {
            open.close();
        }
    }
}
