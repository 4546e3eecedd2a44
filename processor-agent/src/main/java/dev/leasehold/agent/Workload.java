package dev.leasehold.agent;

import static java.util.Objects.requireNonNull;

import dev.leasehold.core.protocol.Effect;
import dev.leasehold.core.protocol.Grant;
import dev.leasehold.core.protocol.Input;
import dev.leasehold.core.strategy.Greedy;
import dev.leasehold.core.strategy.LoadBalancingStrategy;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.function.Consumer;

/** An agent's leases with their work, and its strategy: everything that the state machine's effects ask of users' code. */
final class Workload {
    private static final Duration STRATEGY_RETRY = Duration.ofSeconds(1);

    private record Running(AgentLease lease, Work work) {}

    private final AgentSpec spec;
    private final Inbox inbox;
    private final ElasticPool callbacks;
    /** Apart from the callbacks, which may be waiting for a checkpoint. */
    private final ElasticPool completions;

    private final Work.Host host;
    private final Map<Grant, Running> running = new ConcurrentHashMap<>();

    // Only the loop touches these. Work can outlast a lease that was lost.
    private final Set<Grant> unfinished = new HashSet<>();
    private long closeBy = Long.MAX_VALUE;

    Workload(AgentSpec spec, Inbox inbox) {
        this.spec = spec;
        this.inbox = inbox;
        String id = spec.profile().id();
        callbacks = new ElasticPool("leasehold-" + id + "-callback", inbox);
        completions = new ElasticPool("leasehold-" + id + "-completion", inbox);
        host = new Work.Host(id, inbox, callbacks, new Problems(id, callbacks));
    }

    Problems problems() {
        return host.problems();
    }

    /** Where to complete a future that users may have attached code to. */
    Executor callbacks() {
        return callbacks;
    }

    List<Integer> partitions() {
        return running.values().stream()
                .map(Running::lease)
                .filter(Lease::isValid)
                .map(Lease::partition)
                .sorted()
                .toList();
    }

    void perform(Effect effect) {
        if (effect instanceof Effect.Start start) {
            AgentLease lease = new AgentLease(start.grant(), inbox, completions);
            Work work = spec.work().create(lease, host);
            running.put(start.grant(), new Running(lease, work));
            unfinished.add(start.grant());
            work.start();
        } else if (effect instanceof Effect.Stop stop) {
            end(stop.grant(), Work::stop);
        } else if (effect instanceof Effect.Lose lose) {
            end(lose.grant(), Work::lose);
            problems().report("lost partition " + lose.grant().partition() + ": " + lose.reason(), null);
        } else if (effect instanceof Effect.Acknowledge stored) {
            requireNonNull(running.get(stored.grant())).lease().acknowledge(stored.ticket(), stored.position());
        } else if (effect instanceof Effect.Dismiss dismiss) {
            requireNonNull(running.remove(dismiss.grant())).lease().dismiss();
        } else if (effect instanceof Effect.Decide decide) {
            decide(decide.view());
        }
    }

    /** Sees each input that the loop takes. */
    void note(Input input) {
        if (input instanceof Input.Finished finished) {
            unfinished.remove(finished.grant());
        } else if (input instanceof Input.Close close) {
            closeBy = Math.min(closeBy, MonotonicClock.now() + close.timeout().toNanos());
        }
    }

    /** Returns when to be called again. */
    long supervise(long now) {
        return Math.min(callbacks.supervise(now), completions.supervise(now));
    }

    /** Fails the checkpoints that still wait, and tells any work that has not heard that its lease is over. */
    void abandon() {
        running.keySet().forEach(Grant::end);
        for (Running each : running.values()) {
            each.lease().dismiss();
            end(each.lease().grant(), Work::lose);
        }
        running.clear();
    }

    /**
     * Gives work that has lost its lease what is left of the time to close, and the last callbacks a moment, so that
     * all have normally ended when the agent's close returns.
     */
    void shutDown() {
        while (closeBy != Long.MAX_VALUE && !unfinished.isEmpty() && MonotonicClock.now() < closeBy) {
            inbox.take(Math.min(closeBy, supervise(MonotonicClock.now()))).forEach(this::note);
        }
        completions.shutDown(Duration.ofMillis(100));
        callbacks.shutDown(Duration.ofMillis(500));
    }

    private void end(Grant grant, Consumer<Work> how) {
        Running each = requireNonNull(running.get(grant));
        each.lease().signalStop();
        how.accept(each.work());
    }

    private void decide(LoadBalancingStrategy.View view) {
        Executor where = spec.strategy() instanceof Greedy ? Runnable::run : callbacks;
        where.execute(() -> {
            try {
                inbox.post(new Input.Decided(requireNonNull(spec.strategy().decide(view), "its decision was null")));
            } catch (Throwable error) {
                problems().report("the strategy failed", error);
                inbox.post(new Input.Decided(new LoadBalancingStrategy.Decision(List.of(), STRATEGY_RETRY)));
            }
        });
    }
}
