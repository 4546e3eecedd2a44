package dev.leasehold.agent;

import static com.google.common.base.Preconditions.checkState;

import com.google.common.collect.Comparators;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.leasehold.admin.internal.Catalog;
import dev.leasehold.admin.internal.OpenGroup;
import dev.leasehold.admin.internal.StoreCalls;
import dev.leasehold.agent.AgentStatus.State;
import dev.leasehold.core.model.LeaseholdException;
import dev.leasehold.core.model.Settings;
import dev.leasehold.core.protocol.AgentConfig;
import dev.leasehold.core.protocol.AgentMachine;
import dev.leasehold.core.protocol.Effect;
import dev.leasehold.core.protocol.Input;
import dev.leasehold.core.store.GroupRef;
import dev.leasehold.core.store.Key;
import dev.leasehold.core.store.Store;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import org.jspecify.annotations.Nullable;

/** An agent's one thread: it finds the group, then steps the state machine and carries out its effects. */
final class AgentLoop implements Store.Observer {
    private static final Duration OPEN_TIMEOUT = Duration.ofSeconds(3);
    private static final Duration LONGEST_RECONNECT_PAUSE = Duration.ofSeconds(1);

    private record Condition(State state, String reason) {}

    private final AgentSpec spec;
    private final Inbox inbox = new Inbox();
    private final Counters counters = new Counters();
    private final Workload workload;
    private final Thread thread;
    private final CompletableFuture<Void> joined = new CompletableFuture<>();
    private final CompletableFuture<Void> closed = new CompletableFuture<>();
    private final CountDownLatch ended = new CountDownLatch(1);
    private volatile Condition condition = new Condition(State.NEW, "not started");
    private boolean wasHealthy;

    // Guarded by this.
    private boolean opening = true;
    private boolean closing;

    AgentLoop(AgentSpec spec) {
        this.spec = spec;
        workload = new Workload(spec, inbox);
        thread = new Thread(this::run, "leasehold-" + spec.profile().id());
        thread.setDaemon(false);
        inbox.readBy(thread);
    }

    synchronized CompletableFuture<Void> start() {
        checkState(
                condition.state() == State.NEW,
                "agent %s was started or closed before; build a new one",
                spec.profile().id());
        condition = new Condition(State.CONNECTING, "connecting to " + spec.store());
        thread.start();
        return joined.copy();
    }

    CompletableFuture<Void> whenClosed() {
        return closed.copy();
    }

    AgentStatus status() {
        Condition now = condition;
        return new AgentStatus(
                now.state(),
                now.reason(),
                workload.partitions(),
                workload.problems().latest());
    }

    AgentMetrics metrics() {
        return counters.read(spec, status(), workload.problems().total());
    }

    void close(Duration timeout) {
        synchronized (this) {
            closing = true;
            if (condition.state() == State.NEW) {
                finish(null);
            } else if (opening) {
                thread.interrupt();
            }
        }
        inbox.post(new Input.Close(timeout));
        if (!(Thread.currentThread() instanceof UserThread user && user.belongsTo(inbox))) {
            Uninterruptibles.awaitUninterruptibly(ended);
        }
    }

    @Override
    public void changed(GroupRef group, Key<?> key) {
        inbox.post(new Input.Changed(key));
    }

    @Override
    public void disconnected() {
        counters.countDisconnection();
        inbox.post(new Input.Disconnected());
    }

    private void run() {
        Throwable failure = null;
        Duration pause = Comparators.min(spec.lease().dividedBy(8), LONGEST_RECONNECT_PAUSE);
        try (Store store = spec.store().connect(this, pause)) {
            OpenGroup group = open(store);
            if (group != null) {
                failure = drive(store, group);
            }
        } catch (RuntimeException | Error e) {
            failure = e;
        }
        try {
            // Nothing renews from here on, so no lease may stay valid, whatever went wrong.
            workload.abandon();
            if (failure != null && wasHealthy) {
                workload.problems().report("stopped", failure);
            }
            workload.shutDown();
        } finally {
            finish(failure);
        }
    }

    /** Returns null if the agent is closed first. */
    private @Nullable OpenGroup open(Store store) {
        Catalog catalog = new Catalog(new StoreCalls(store, OPEN_TIMEOUT));
        Settings initial = spec.initial();
        OpenGroup group = null;
        while (stillOpening(group)) {
            try {
                group = initial == null
                        ? catalog.open(spec.group()).unsealed()
                        : catalog.openOrCreate(spec.group(), initial);
            } catch (LeaseholdException e) {
                if (e.kind() != LeaseholdException.Kind.UNAVAILABLE) {
                    throw e;
                }
                if (!thread.isInterrupted() && !condition.reason().equals(e.getMessage())) {
                    condition = new Condition(State.CONNECTING, e.getMessage());
                    workload.problems().report(e.getMessage() + "; still trying", null);
                }
            }
        }
        // Only the opening may be interrupted.
        return Thread.interrupted() ? null : group;
    }

    private synchronized boolean stillOpening(@Nullable OpenGroup found) {
        opening = found == null && !closing;
        return opening;
    }

    /** Returns why the machine halted, unless it was closed. */
    private @Nullable LeaseholdException drive(Store store, OpenGroup group) {
        AgentMachine machine = new AgentMachine(new AgentConfig(
                spec.profile(),
                spec.address(),
                spec.lease(),
                spec.handoffTimeout(),
                group.header().version(),
                Nonces.next()));
        for (long wakeAt = 0; ; ) {
            List<Input> inputs = inbox.take(wakeAt);
            inputs.forEach(workload::note);
            AgentMachine.Output output = machine.step(MonotonicClock.now(), inputs);
            for (Effect effect : output.effects()) {
                if (effect instanceof Effect.Send send) {
                    store.submit(group.ref(), send.request(), reply -> inbox.post(new Input.Replied(send.id(), reply)));
                } else if (effect instanceof Effect.Reconnect) {
                    store.reconnect();
                } else if (effect instanceof Effect.Enter enter) {
                    enter(new Condition(State.valueOf(enter.phase().name()), enter.reason()));
                } else if (effect instanceof Effect.Found found) {
                    comparePartitions(found.settings());
                } else if (effect instanceof Effect.Problem problem) {
                    workload.problems().report(problem.text(), null);
                } else if (effect instanceof Effect.Halt halt) {
                    return halt.error();
                } else {
                    counters.count(effect);
                    workload.perform(effect);
                }
            }
            wakeAt = Math.min(output.wakeAt(), workload.supervise(MonotonicClock.now()));
        }
    }

    private void enter(Condition next) {
        condition = next;
        if (next.state() == State.ACTIVE || next.state() == State.STANDBY) {
            workload.problems()
                    .note(
                            (next.state() == State.ACTIVE
                                    ? "active in group " + spec.group()
                                    : "standing by: " + next.reason()));
            wasHealthy = true;
            workload.callbacks().execute(() -> joined.complete(null));
        } else if (next.state() == State.CONNECTING && wasHealthy) {
            workload.problems().report("not working: " + next.reason(), null);
        }
    }

    private void comparePartitions(Settings actual) {
        Settings asked = spec.initial();
        if (asked != null
                && !(asked.named() && actual.named())
                && asked.records() != actual.active().size()) {
            workload.problems()
                    .note("group " + spec.group() + " already exists with "
                            + actual.active().size() + " partitions; joining those, not the " + asked.records()
                            + " initial partitions asked for");
        }
    }

    private void finish(@Nullable Throwable failure) {
        condition = failure == null
                ? new Condition(State.CLOSED, "closed")
                : new Condition(
                        State.FAILED,
                        failure instanceof LeaseholdException known ? known.getMessage() : failure.toString());
        ended.countDown();
        for (CompletableFuture<Void> future : List.of(joined, closed)) {
            if (failure == null) {
                future.complete(null);
            } else {
                future.completeExceptionally(failure);
            }
        }
    }
}
