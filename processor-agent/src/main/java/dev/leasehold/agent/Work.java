package dev.leasehold.agent;

import dev.leasehold.core.model.WorkStatus;
import dev.leasehold.core.protocol.Input;
import java.time.Duration;
import java.util.concurrent.Executor;

/** Users' code for one lease. The agent's loop calls these, so none may block. */
interface Work {
    /** So many failures in a row, and the partition is offered to another agent. */
    int MOST_ATTEMPTS = 5;

    /** Makes the work for a lease. */
    interface Factory {
        Work create(AgentLease lease, Host host);
    }

    /** What the work needs of its agent. */
    record Host(String agentId, Inbox inbox, Executor callbacks, Problems problems) {
        /** Tells the log, the agent's status and the group's operators; returns what those are shown. */
        WorkStatus failed(AgentLease lease, String what, Throwable error, boolean stalled) {
            problems.report(what + " failed on partition " + lease.name(), error);
            WorkStatus status = new WorkStatus(-1, -1, stalled, what + " failed: " + error);
            lease.report(status);
            return status;
        }
    }

    void start();

    /** A planned end. The work must then post {@link Input.Finished}, once. */
    void stop();

    /** An unplanned end, which may follow a planned one. */
    void lose();

    /** The pause after so many failures in a row. */
    static Duration backoff(int failures) {
        return Duration.ofMillis(100L << (Math.min(failures, MOST_ATTEMPTS) - 1));
    }
}
