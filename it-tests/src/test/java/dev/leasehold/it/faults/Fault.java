package dev.leasehold.it.faults;

/** What a {@link FaultRun} does, and how often in a full round. */
enum Fault {
    /** kill -9, and a new process under the same id. */
    KILL_AGENT(true, 2),
    /** SIGSTOP, and later SIGCONT. */
    FREEZE_AGENT(true, 4),
    /** An agent's requests, its replies or both vanish without an error, and later arrive or are lost. */
    CUT_AGENT(true, 4),
    /** kill -9, and a restart. */
    KILL_LEADER(false, 1),
    /** A follower no longer hears its leader, and goes on answering reads. */
    ISOLATE_FOLLOWER(false, 1),
    /** Two of the three servers are frozen or killed. */
    LOSE_QUORUM(false, 1),
    /** The leader expires every session. */
    EXPIRE_SESSIONS(false, 2);

    final boolean hitsAgent;
    final int perRound;

    Fault(boolean hitsAgent, int perRound) {
        this.hitsAgent = hitsAgent;
        this.perRound = perRound;
    }
}
