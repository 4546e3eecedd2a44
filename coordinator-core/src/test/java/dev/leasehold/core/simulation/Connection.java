package dev.leasehold.core.simulation;

import static dev.leasehold.core.simulation.Timeline.ms;

import dev.leasehold.core.model.LeaseholdException;
import dev.leasehold.core.protocol.Input;
import dev.leasehold.core.store.Key;
import dev.leasehold.core.store.Reply;
import dev.leasehold.core.store.Request;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/** An agent's way to the ensemble: a series of sessions, each of which keeps its messages in order. */
final class Connection {
    private static final long REFUSAL_PAUSE = ms(100);

    /** Whether all traffic is silently dropped. */
    boolean cutOff;

    private final World world;
    private final Timeline time;
    private final SimulatedAgent agent;
    private Session session;

    Connection(World world, SimulatedAgent agent, Server server) {
        this.world = world;
        this.agent = agent;
        time = world.time;
        session = new Session(server);
    }

    Server server() {
        return session.server;
    }

    void submit(long id, Request request) {
        session.submit(id, request, world.network.fateOf(agent, request));
    }

    /** Requests that are on their way still arrive, possibly after those of the next session. */
    void reconnect() {
        Session old = session;
        session = new Session(old.server.equals(world.store.leader) ? world.store.follower : world.store.leader);
        List<Input> news = new ArrayList<>();
        old.unanswered.forEach(id -> news.add(new Input.Replied(id, new Reply.Lost("the connection was lost"))));
        news.add(time.below(news.size() + 1), new Input.Disconnected());
        time.after(0, () -> news.forEach(agent::receive));
    }

    void breakOff() {
        session.breakAfter(0);
    }

    private final class Session {
        final Server server;
        final Set<Long> unanswered = new LinkedHashSet<>();
        final Consumer<Key<?>> watcher = this::notifyOf;
        boolean silent;
        long lastArrival;
        long lastAnswer;

        Session(Server server) {
            this.server = server;
        }

        void submit(long id, Request request, Network.Fate fate) {
            unanswered.add(id);
            long delay = fate == Network.Fate.DELAYED ? world.network.delay() : 0;
            lastArrival = Math.max(lastArrival, time.now() + world.network.latency() + delay);
            time.at(lastArrival, () -> arrive(id, request, fate));
        }

        void arrive(long id, Request request, Network.Fate fate) {
            if (world.store.down && !cutOff) {
                breakAfter(REFUSAL_PAUSE);
            }
            silent |= isUnreachable() || (server.health() == Server.Health.ISOLATED && Ensemble.isWrite(request));
            if (silent) {
                return;
            }
            if (fate != Network.Fate.DELIVERED) {
                world.trace.add(agent, "request " + id + " is", fate);
            }
            switch (fate) {
                case DELIVERED, DELAYED -> answer(id, apply(request), 0);
                case REPLY_DELAYED -> answer(id, apply(request), world.network.delay());
                case DROPPED -> {}
                case REPLY_DROPPED -> applyUnheard(request);
                case REFUSED -> {
                    agent.refusedAtStart |= !agent.wasActive;
                    answer(id, new Reply.Failed(new LeaseholdException(LeaseholdException.Kind.DENIED, "refused")), 0);
                }
                case SILENCED -> silent = true;
                case BROKEN_BEFORE -> breakAfter(0);
                case BROKEN_AFTER -> {
                    applyUnheard(request);
                    breakAfter(0);
                }
                case LATE -> {
                    breakAfter(0);
                    applyLater(request);
                }
                case DUPLICATED -> {
                    Reply reply = apply(request);
                    answer(id, reply, 0);
                    answer(id, reply, 0);
                    applyLater(request);
                }
                case REPEATED -> {
                    applyUnheard(request);
                    answer(id, apply(request), 0);
                }
            }
        }

        Reply apply(Request request) {
            if (!Ensemble.isWrite(request)) {
                world.tally.countIf(server.isBehind(), Tally.Event.STALE_READ);
                return server.read(request, watcher);
            }
            Reply reply = commit(request);
            server.catchUp();
            return reply;
        }

        void applyUnheard(Request request) {
            world.tally.unheard(request, apply(request));
        }

        void applyLater(Request request) {
            if (Ensemble.isWrite(request)) {
                world.time.after(world.network.delay(), () -> {
                    if (!world.store.down) {
                        world.trace.add(agent, "late arrival of", request);
                        world.tally.late(request, commit(request));
                    }
                });
            }
        }

        Reply commit(Request request) {
            Reply reply = world.store.commit(request);
            world.tally.applied(agent, request, reply);
            return reply;
        }

        void answer(long id, Reply reply, long delay) {
            toAgent(delay, () -> {
                unanswered.remove(id);
                agent.receive(new Input.Replied(id, reply));
            });
        }

        void notifyOf(Key<?> key) {
            if (!silent && !world.network.losesNotification()) {
                toAgent(0, () -> agent.receive(new Input.Changed(key)));
            }
        }

        void toAgent(long delay, Runnable delivery) {
            lastAnswer = Math.max(lastAnswer, time.now() + world.network.latency() + delay);
            time.at(lastAnswer, () -> {
                if (isUnreachable()) {
                    silent = true;
                } else if (equals(session)) {
                    delivery.run();
                }
            });
        }

        void breakAfter(long pause) {
            silent = true;
            toAgent(pause, Connection.this::reconnect);
        }

        boolean isUnreachable() {
            return cutOff || server.health() == Server.Health.BLACK_HOLED;
        }
    }
}
