package dev.leasehold.agent;

/** A thread that runs users' code. It is a daemon, so work that ignores its end cannot keep the JVM alive. */
final class UserThread extends Thread {
    private final Inbox agent;

    UserThread(Inbox agent, String name, Runnable task) {
        super(task, name);
        this.agent = agent;
        setDaemon(true);
    }

    boolean belongsTo(Inbox agent) {
        return this.agent.equals(agent);
    }
}
