package dev.leasehold.core.protocol;

import java.util.ArrayList;
import java.util.List;

/** The step in progress: its time, the effects so far, and when the next step is needed. */
final class Turn {
    static final long NEVER = Long.MAX_VALUE;

    private long now;
    private long wakeAt = NEVER;
    private List<Effect> effects = new ArrayList<>();

    static long millis(long millis) {
        return millis * 1_000_000;
    }

    void begin(long now) {
        this.now = now;
        wakeAt = NEVER;
        effects = new ArrayList<>();
    }

    long now() {
        return now;
    }

    /** Whether the time has come; if not, a step is requested for then. Ask again in every step. */
    boolean isDue(long at) {
        if (now < at) {
            wakeBy(at);
        }
        return now >= at;
    }

    void wakeBy(long at) {
        // Never before now: a deadline that another thread has just latched is so far back that waiting for it
        // overflows.
        wakeAt = Math.min(wakeAt, Math.max(now, at));
    }

    void emit(Effect effect) {
        effects.add(effect);
    }

    AgentMachine.Output end() {
        return new AgentMachine.Output(effects, wakeAt);
    }
}
