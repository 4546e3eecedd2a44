package dev.leasehold.core.simulation;

import dev.leasehold.core.model.Incarnation;
import dev.leasehold.core.model.WorkStatus;
import dev.leasehold.core.protocol.Grant;
import dev.leasehold.core.protocol.Input;

/** The application's side of one lease, and what the judges need to remember of it. */
final class Work {
    final SimulatedAgent agent;
    final Grant grant;
    final long startedAt;
    final long epochAtStart;

    /** The last position that the work asked to have stored, or else the one that it started from. */
    Position position;

    /** On the agent's clock, or -1. */
    long askedToStopAt = -1;

    /** In true time, or -1. */
    long finishedAt = -1;

    boolean released;
    boolean lost;
    boolean dismissed;

    private final World world;
    private boolean ending;
    private boolean seenInvalid;

    Work(World world, SimulatedAgent agent, Grant grant) {
        this.world = world;
        this.agent = agent;
        this.grant = grant;
        startedAt = world.time.now();
        epochAtStart = agent.knownEpoch;
        position = Position.parse(grant.claimed().checkpoint());
    }

    int partition() {
        return grant.partition();
    }

    long token() {
        return grant.claimed().token();
    }

    Incarnation incarnation() {
        return grant.claimed().owner().incarnation();
    }

    boolean isFinished() {
        return finishedAt >= 0;
    }

    boolean isValid() {
        boolean valid = grant.isValidAt(agent.clock());
        if (valid && seenInvalid) {
            Promise.NEVER_REVIVED.require(false, "%s is valid again", this);
        }
        seenInvalid = !valid;
        return valid;
    }

    void begin() {
        long interval = agent.spec.checkpointInterval;
        if (interval > 0) {
            world.time.after(world.time.between(interval / 2, interval * 3 / 2), this::progress);
        }
    }

    void windDown() {
        if (!ending) {
            ending = true;
            world.time.after(agent.spec.windDown.getAsLong(), this::finish);
        }
    }

    void release() {
        released = true;
        agent.receive(new Input.Release(grant));
    }

    /** Stores a position whether or not the lease is valid, as careless work would. */
    void checkpoint(long offset) {
        position = new Position(token(), offset);
        agent.receive(new Input.Checkpoint(grant, offset, position.toString()));
    }

    void forgetIfOver() {
        if (isFinished() && dismissed) {
            agent.works.remove(grant);
        }
    }

    private void progress() {
        if (isFinished() || !agent.isRunning() || world.resting) {
            return;
        }
        isValid();
        checkpoint(position.offset() + 1);
        if (world.time.chance(agent.spec.releaseChance)) {
            release();
        } else if (world.time.chance(0.1)) {
            agent.receive(new Input.Report(grant, new WorkStatus(position.offset(), 0, false, null)));
        }
        begin();
    }

    private void finish() {
        if (agent.spec.checkpointInterval > 0) {
            checkpoint(position.offset() + 1);
        }
        finishedAt = world.time.now();
        forgetIfOver();
        agent.receive(new Input.Finished(grant));
    }

    @Override
    public String toString() {
        return agent + "'s lease on " + grant;
    }
}
