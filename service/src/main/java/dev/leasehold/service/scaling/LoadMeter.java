package dev.leasehold.service.scaling;

import static java.util.Objects.requireNonNull;

import dev.leasehold.admin.GroupDescription;
import dev.leasehold.admin.PartitionDescription;
import dev.leasehold.core.model.LeaseholdException;
import dev.leasehold.events.Checkpoint;
import dev.leasehold.source.Bounds;
import dev.leasehold.source.Position;
import dev.leasehold.source.Source;
import dev.leasehold.source.SourceException;
import dev.leasehold.source.Sources;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Takes each partition's lag from its owner or, where none reports it, from the source and the checkpoint. */
final class LoadMeter implements AutoCloseable {
    private final @Nullable String uri;
    private final @Nullable String stream;
    private volatile @Nullable Source source;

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
                .filter(partition -> reported(partition) == null)
                .toList();
        Map<Integer, Long> measured = Map.of();
        String missing = null;
        try {
            measured = unreported.isEmpty() ? measured : fromSource(group, unreported);
        } catch (SourceException | LeaseholdException e) {
            missing = e.getMessage();
        }
        long total = 0;
        List<Long> workable = new ArrayList<>();
        Map<Integer, Long> beyond = new HashMap<>(measured);
        for (PartitionDescription partition : group.partitions()) {
            Long fromSource = beyond.remove(partition.partition());
            Long lag = fromSource != null ? fromSource : reported(partition);
            total += lag == null ? 0 : lag;
            if (lag != null && !partition.paused() && !partition.stalled()) {
                workable.add(lag);
            } else if (lag == null && !partition.paused() && missing == null) {
                missing = "no agent reports the lag of partition " + partition.label()
                        + ", and the service's configuration has no source for the group";
            }
        }
        workable.addAll(beyond.values());
        total += beyond.values().stream().mapToLong(Long::longValue).sum();
        int partitions = (int) group.partitions().stream()
                .filter(partition -> !partition.paused())
                .count();
        return new Load(group.summarize().agents(), partitions, total, workable, missing);
    }

    /** A record keeps its last report when its owner has gone, and that is no longer true. */
    private static @Nullable Long reported(PartitionDescription partition) {
        return partition.owner() == null ? null : partition.lagEvents();
    }

    /** Also of the partitions that the stream gained while no agent was there to add them to the group. */
    private Map<Integer, Long> fromSource(GroupDescription group, List<PartitionDescription> unreported) {
        if (uri == null) {
            return Map.of();
        }
        Source open = open(uri, group);
        Set<Integer> existing = new HashSet<>(open.layout().partitions());
        int last = group.partitions().get(group.partitions().size() - 1).partition();
        Map<Integer, Optional<Position>> checkpoints = new HashMap<>();
        existing.stream().filter(number -> number > last).forEach(number -> checkpoints.put(number, Optional.empty()));
        Map<Integer, Long> lags = new HashMap<>();
        for (PartitionDescription partition : unreported) {
            lags.put(partition.partition(), 0L);
            if (existing.contains(partition.partition())) {
                checkpoints.put(
                        partition.partition(),
                        Optional.ofNullable(partition.checkpoint())
                                .flatMap(Checkpoint::whole)
                                .map(Checkpoint::position));
            }
        }
        Map<Integer, Bounds> all = open.bounds(checkpoints.keySet());
        checkpoints.forEach((number, checkpoint) -> {
            Bounds bounds = requireNonNull(all.get(number));
            Position from = checkpoint
                    .filter(position -> bounds.gapAt(position).isEmpty())
                    .orElse(bounds.start());
            lags.put(number, bounds.end().offset() - from.offset());
        });
        return lags;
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
