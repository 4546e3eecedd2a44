package dev.leasehold.core.protocol;

import dev.leasehold.core.model.Incarnation;
import dev.leasehold.core.model.MemberState;
import dev.leasehold.core.plan.Member;
import dev.leasehold.core.store.Key;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Keeps partitions working here until the paced agent that they are planned for asks for them. */
final class Asks {
    private final class Asker {
        final Watched<MemberState> watched;
        final Set<Integer> kept = new HashSet<>();
        Set<Integer> asked = Set.of();

        Asker(Incarnation member) {
            watched = new Watched<>(exchange, new Key.OfMember(member), stored -> {
                asked = stored == null
                        ? Set.of()
                        : new LinkedHashSet<>(stored.value().asks());
                asked.stream().map(slots::find).filter(Objects::nonNull).forEach(slots::touch);
            });
        }
    }

    private final Exchange exchange;
    private final Slots slots;
    private final Map<Incarnation, Asker> askers = new LinkedHashMap<>();

    Asks(Exchange exchange, Slots slots) {
        this.exchange = exchange;
        this.slots = slots;
    }

    /** Whether the target wants the partition now; if not, its slot is touched when that changes. */
    boolean isWanted(int partition, @Nullable Member target) {
        if (target == null || !target.profile().paced()) {
            return true;
        }
        Asker asker = askers.computeIfAbsent(target.incarnation(), Asker::new);
        if (asker.asked.contains(partition)) {
            asker.kept.remove(partition);
            return true;
        }
        asker.kept.add(partition);
        return false;
    }

    /** Starts afresh; whoever still keeps a partition says so again. */
    void clear() {
        askers.clear();
    }

    void changed(Incarnation member) {
        Asker asker = askers.get(member);
        if (asker != null) {
            asker.watched.invalidate();
        }
    }

    void invalidate() {
        askers.values().forEach(asker -> asker.watched.invalidate());
    }

    void advance() {
        askers.values().removeIf(asker -> asker.kept.isEmpty());
        askers.values().forEach(asker -> asker.watched.refresh());
    }
}
