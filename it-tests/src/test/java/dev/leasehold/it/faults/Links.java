package dev.leasehold.it.faults;

import static java.util.stream.Collectors.joining;

import dev.leasehold.it.support.Relay;
import dev.leasehold.it.support.ZooKeeperEnsemble;
import java.util.List;

/** An agent's network: a relay to each server. */
record Links(List<Relay> relays) implements AutoCloseable {

    static Links to(ZooKeeperEnsemble ensemble) {
        return new Links(ensemble.servers().stream()
                .map(server -> new Relay(server.address()))
                .toList());
    }

    String connectString() {
        return relays.stream().map(Relay::address).collect(joining(","));
    }

    Relay awaitOneInUse() {
        return Waits.eventually("one connection")
                .until(() -> relays.stream().filter(Relay::isInUse).toList(), inUse -> inUse.size() == 1)
                .get(0);
    }

    void cut() {
        relays.forEach(Relay::cut);
    }

    void cut(Relay.Direction direction) {
        relays.forEach(relay -> relay.cut(direction));
    }

    /** What was held back arrives late. */
    void restore() {
        relays.forEach(Relay::restore);
    }

    /** What was held back is lost. */
    void reset() {
        relays.forEach(Relay::dropConnections);
        restore();
    }

    @Override
    public void close() {
        relays.forEach(Relay::close);
    }
}
