package dev.leasehold.lookup;

import dev.leasehold.admin.internal.Names;
import dev.leasehold.core.model.PartitionSet;
import dev.leasehold.core.model.Settings;
import dev.leasehold.events.Router;
import dev.leasehold.source.Generation;
import dev.leasehold.source.Layout;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What lookups are answered from. Never changed once it is published. */
final class View {
    private final @Nullable Sighting[] owners;
    private final List<Sighting> candidates;
    private final @Nullable Names names;
    private final PartitionSet active;
    private final List<Generation> generations;

    /** The {@code candidates} for work without a key are sorted by tier and id. */
    View(Settings settings, Names names, @Nullable Sighting[] owners, List<Sighting> candidates) {
        this.owners = owners;
        this.candidates = candidates;
        this.names = settings.named() ? names : null;
        active = settings.active();
        String resized = settings.attributes().get(Settings.GENERATIONS);
        generations = resized == null
                ? List.of(new Generation(0, Math.max(1, active.end())))
                : Layout.parse(resized).generations();
    }

    /** -1 for a name that the group has never had. After a resize, where the group is reading the key now. */
    int partitionOf(String key) {
        if (names != null) {
            return names.numberOf(key).orElse(-1);
        }
        int partition = -1;
        for (int i = 0; i < generations.size() && (i == 0 || !active.contains(partition)); i++) {
            Generation generation = generations.get(i);
            partition = generation.firstPartition() + Router.partitionOf(key, generation.size());
        }
        return partition;
    }

    Optional<LiveAgent> ownerOf(int partition) {
        Sighting owner = partition < 0 || partition >= owners.length ? null : owners[partition];
        return owner == null ? Optional.empty() : owner.at(System.nanoTime());
    }

    List<LiveAgent> agents() {
        long now = System.nanoTime();
        List<LiveAgent> agents = new ArrayList<>(candidates.size());
        candidates.forEach(candidate -> candidate.at(now).ifPresent(agents::add));
        agents.sort(Comparator.comparing(LiveAgent::availability));
        return Collections.unmodifiableList(agents);
    }
}
