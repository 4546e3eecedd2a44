package dev.leasehold.core.simulation;

import static dev.leasehold.core.simulation.Timeline.ms;
import static dev.leasehold.core.simulation.Timeline.seconds;

import dev.leasehold.core.model.Incarnation;
import dev.leasehold.core.model.Settings;
import dev.leasehold.core.plan.Plan;
import dev.leasehold.core.protocol.Effect;
import dev.leasehold.core.store.Request;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/** One group, its store and its agents, with the judges looking on. */
final class World {
    final Timeline time;
    final Trace trace;
    final Network network;
    final Ensemble store;
    final Operator operator = new Operator(this);
    final LeaseJudge judge = new LeaseJudge(this);
    final PlanJudge plans;
    final Tally tally = new Tally();
    final List<SimulatedAgent> agents = new ArrayList<>();

    /** Whether work has stopped making progress, so that the group can fall quiet. */
    boolean resting;

    /** Lets a scenario see every effect. */
    BiConsumer<SimulatedAgent, Effect> onEffect = (agent, effect) -> {};

    private final Map<Long, SimulatedAgent> byNonce = new HashMap<>();
    private boolean faultless = true;

    World(int partitions) {
        this(new Timeline(1), Settings.numbered(partitions), false);
    }

    World(Timeline time, Settings settings, boolean tracing) {
        this.time = time;
        trace = new Trace(time, tracing);
        network = new Network(time);
        store = new Ensemble(time, this::committed);
        plans = new PlanJudge(this, Plan.initial(settings));
        operator.createGroup(plans.latest());
    }

    SimulatedAgent start(String id) {
        return start(id, spec -> {});
    }

    SimulatedAgent start(String id, Consumer<Spec> customise) {
        Spec spec = new Spec(id);
        customise.accept(spec);
        SimulatedAgent agent = new SimulatedAgent(this, spec, time.between(0, Long.MAX_VALUE - 1));
        agents.add(agent);
        byNonce.put(agent.nonce, agent);
        trace.add(agent, "starts with a lease of", Duration.ofNanos(spec.lease));
        return agent;
    }

    /** Starts so many agents at once, and lets them settle. */
    List<SimulatedAgent> startSettled(int count, Consumer<Spec> customise) {
        List<SimulatedAgent> started = new ArrayList<>();
        while (started.size() < count) {
            started.add(start("agent-" + agents.size(), customise));
        }
        settleWithin(seconds(60));
        return started;
    }

    SimulatedAgent agentOf(Incarnation incarnation) {
        return byNonce.get(incarnation.nonce());
    }

    List<SimulatedAgent> running() {
        return agents.stream().filter(SimulatedAgent::isRunning).toList();
    }

    /** Tells the judges that from now on the network or the store may cost any agent its leases. */
    void expectFaults() {
        faultless = false;
    }

    boolean isFaultless() {
        return faultless;
    }

    void beginOutage() {
        trace.add("store", "goes down", "");
        expectFaults();
        store.down = true;
        running().forEach(agent -> agent.connection.breakOff());
    }

    void endOutage() {
        trace.add("store", "comes back", "");
        store.down = false;
    }

    /** Runs until ownership is in line with a final plan, which must be within the limit. */
    void settleWithin(long limit) {
        long end = time.now() + limit;
        long stride = ms(1);
        Optional<String> obstacle = Convergence.obstacle(this);
        while (obstacle.isPresent()) {
            Promise.SELF_HEALING.require(time.now() < end, "after %s ms, %s", limit / ms(1), obstacle.get());
            time.runFor(Math.min(stride, end - time.now()));
            stride = Math.min(2 * stride, ms(200));
            obstacle = Convergence.obstacle(this);
        }
    }

    void observe(SimulatedAgent agent, Effect effect, long now) {
        trace.add(agent, "->", effect);
        tally.emitted(effect);
        judge.emitted(agent, effect, now);
        onEffect.accept(agent, effect);
    }

    private void committed(Request.Write write) {
        plans.committed(write);
        write.ops().forEach(judge::committed);
    }
}
