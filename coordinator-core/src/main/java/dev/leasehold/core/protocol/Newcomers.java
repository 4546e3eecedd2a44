package dev.leasehold.core.protocol;

import static java.util.Objects.requireNonNull;

import dev.leasehold.core.model.Incarnation;
import dev.leasehold.core.model.Profile;
import dev.leasehold.core.plan.Member;
import dev.leasehold.core.store.Key;
import dev.leasehold.core.store.Reply;
import dev.leasehold.core.store.Request;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/** The profiles of members that the plan does not list yet, each read once. */
final class Newcomers {
    private final Exchange exchange;
    private final Map<Incarnation, Profile> profiles = new HashMap<>();

    Newcomers(Exchange exchange) {
        this.exchange = exchange;
    }

    /** Forgets all but these, and notes this agent's own profile, which needs no reading. */
    void retain(List<Incarnation> newcomers, Incarnation self, Profile own) {
        profiles.keySet().retainAll(Set.copyOf(newcomers));
        profiles.put(self, own);
    }

    /** Reads those that are not known yet; {@code onDone} hears, perhaps at once, whether all now are. */
    void read(List<Incarnation> newcomers, Consumer<Boolean> onDone) {
        List<Key.OfMember> keys = newcomers.stream()
                .filter(member -> !profiles.containsKey(member))
                .limit(Request.Read.MOST_KEYS)
                .map(Key.OfMember::new)
                .toList();
        if (keys.isEmpty()) {
            onDone.accept(true);
            return;
        }
        exchange.send(new Request.Read(keys), reply -> {
            if (reply instanceof Reply.Values values && values.found().size() == keys.size()) {
                keys.forEach(key -> profiles.put(
                        key.incarnation(),
                        requireNonNull(values.get(key)).value().profile()));
                read(newcomers, onDone);
            } else {
                onDone.accept(false);
            }
        });
    }

    /** A newcomer that has been read. */
    Member member(Incarnation newcomer) {
        return new Member(newcomer, requireNonNull(profiles.get(newcomer)), Member.Presence.PRESENT);
    }
}
