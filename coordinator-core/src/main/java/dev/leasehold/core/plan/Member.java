package dev.leasehold.core.plan;

import dev.leasehold.core.model.Incarnation;
import dev.leasehold.core.model.Profile;

/** An agent as a plan knows it. */
public record Member(Incarnation incarnation, Profile profile, Presence presence) {
    /** The order is part of the stored format: append only. */
    public enum Presence {
        PRESENT,
        /** Closing, and still ending its work. */
        LEAVING,
        /** Gone; its share waits for the restart grace. */
        AWAITED
    }

    public String id() {
        return profile.id();
    }

    public Member as(Presence next) {
        return new Member(incarnation, profile, next);
    }
}
