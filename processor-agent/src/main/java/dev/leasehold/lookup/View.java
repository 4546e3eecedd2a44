package dev.leasehold.lookup;

import dev.leasehold.admin.internal.Names;
import dev.leasehold.core.model.Settings;
import dev.leasehold.events.Router;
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
    private final int firstKeyed;
    private final int keyed;

    /** The {@code candidates} for work without a key are sorted by tier and id. */
    View(Settings settings, Names names, @Nullable Sighting[] owners, List<Sighting> candidates) {
        this.owners = owners;
        this.candidates = candidates;
        this.names = settings.named() ? names : null;
        firstKeyed = Integer.parseInt(settings.attributes().getOrDefault(Settings.KEYED_FROM, "0"));
        keyed = Math.max(1, settings.active().end() - firstKeyed);
    }

    /** -1 for a name that the group has never had. */
    int partitionOf(String key) {
        return names == null
                ? firstKeyed + Router.partitionOf(key, keyed)
                : names.numberOf(key).orElse(-1);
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
