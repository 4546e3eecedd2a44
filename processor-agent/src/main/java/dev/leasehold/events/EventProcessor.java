package dev.leasehold.events;

import static com.google.common.base.Preconditions.checkState;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.leasehold.agent.Agent;
import dev.leasehold.agent.AgentMetrics;
import dev.leasehold.agent.AgentStatus;
import dev.leasehold.core.model.LeaseholdException;
import dev.leasehold.source.SourceException;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A member of a consumer group. It takes its share of a stream's partitions and gives their events to a handler: at
 * least once, and in order within a partition. Each group gets every event; within a group, one processor does.
 *
 * <p>It keeps the JVM alive until it is closed. It does not close its source. All methods are thread-safe.
 */
public final class EventProcessor implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(EventProcessor.class);

    /** The table that {@link EventProcessorBuilder#inTransaction} keeps positions in, for a migration tool. */
    public static final String POSITIONS_DDL = JdbcSink.DDL;

    private final Agent agent;
    private final Engine engine;
    private final Runnable prepareSink;
    private final CompletableFuture<Void> ended = new CompletableFuture<>();
    private final AtomicBoolean started = new AtomicBoolean();
    private volatile boolean closing;

    EventProcessor(Agent agent, Engine engine, Runnable prepareSink) {
        this.agent = agent;
        this.engine = engine;
        this.prepareSink = prepareSink;
    }

    public static EventProcessorBuilder builder() {
        return new EventProcessorBuilder();
    }

    /**
     * Creates the group from the stream if it is new, and joins it. While ZooKeeper is down this returns after five
     * seconds, and the processor keeps trying.
     *
     * @throws SourceException if the stream does not exist or cannot be reached. Later outages are ridden out.
     * @throws LeaseholdException if the group reads another stream, or as {@link Agent#start} does
     */
    public void start() {
        checkState(!closing && started.compareAndSet(false, true), "this processor was started or closed before");
        var unused = agent.whenClosed().whenComplete((none, failure) -> end(failure));
        try {
            prepareSink.run();
            if (!tryToJoin()) {
                LOG.warn("Group {} cannot reach ZooKeeper, and will keep trying", engine.group);
                new Thread(this::keepTrying, "leasehold-" + engine.group + "-start").start();
            }
        } catch (RuntimeException e) {
            fail(e);
            throw e;
        }
    }

    private boolean tryToJoin() {
        try {
            engine.binding.follow(Set.of());
        } catch (LeaseholdException e) {
            if (e.kind() == LeaseholdException.Kind.UNAVAILABLE) {
                return false;
            }
            throw e;
        }
        synchronized (this) {
            if (closing) {
                return true;
            }
            engine.start();
        }
        agent.start();
        return true;
    }

    private void keepTrying() {
        while (!closing) {
            try {
                if (tryToJoin()) {
                    return;
                }
            } catch (SourceException e) {
                LOG.debug("The source is unreachable as well", e);
            } catch (RuntimeException e) {
                if (!closing) {
                    LOG.error("Group {} cannot be joined: {}", engine.group, e.getMessage());
                    fail(e);
                }
            }
            Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(200));
        }
    }

    private void fail(RuntimeException failure) {
        end(failure);
        close();
    }

    private void end(@Nullable Throwable failure) {
        engine.close();
        if (failure == null) {
            ended.complete(null);
        } else {
            ended.completeExceptionally(failure);
        }
    }

    /** Completes when the processor has closed, and fails if it had to stop, as when its group was deleted. */
    public CompletableFuture<Void> whenClosed() {
        return ended.copy();
    }

    public String id() {
        return agent.id();
    }

    /** Its agent's state and partitions. */
    public AgentStatus status() {
        return agent.status();
    }

    /** Its agent's counts, for the application's own metrics. */
    public AgentMetrics metrics() {
        return agent.metrics();
    }

    /** Lets running handler calls finish, stores the checkpoints, hands the partitions over and leaves the group. */
    @Override
    public void close() {
        close(agent::close);
    }

    /** The same; a handler that has not returned within the timeout is interrupted, and its events are delivered again. */
    public void close(Duration timeout) {
        close(() -> agent.close(timeout));
    }

    private void close(Runnable closeAgent) {
        synchronized (this) {
            closing = true;
        }
        if (engine.isHandlerThread()) {
            // The handoff waits for this very handler to return.
            new Thread(() -> close(closeAgent), "leasehold-" + engine.group + "-close").start();
        } else {
            engine.beginLeaving();
            closeAgent.run();
            // Called from a listener, the agent has only begun to close; the engine then follows when it has.
            if (agent.status().state() == AgentStatus.State.CLOSED) {
                engine.close();
            }
        }
    }
}
