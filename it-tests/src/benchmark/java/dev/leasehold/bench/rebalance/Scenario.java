package dev.leasehold.bench.rebalance;

import java.util.List;

/** In the order in which a trial runs them. */
public enum Scenario {
    COLD("cold start"),
    IDLE("idle"),
    JOIN("join"),
    LEAVE("leave"),
    CRASH("crash"),
    ROLLING("rolling restart");

    /** The scenarios of the headline comparison. */
    public static final List<Scenario> PLANNED = List.of(COLD, JOIN, LEAVE);

    private final String title;

    Scenario(String title) {
        this.title = title;
    }

    public String title() {
        return title;
    }
}
