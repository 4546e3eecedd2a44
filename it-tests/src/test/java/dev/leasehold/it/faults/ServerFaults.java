package dev.leasehold.it.faults;

import static dev.leasehold.it.faults.Waits.eventually;
import static dev.leasehold.it.faults.Waits.letFaultLast;

import dev.leasehold.it.support.Programs;
import dev.leasehold.it.support.Relay;
import dev.leasehold.it.support.ZooKeeperEnsemble;
import dev.leasehold.it.support.ZooKeeperServer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;

/** The faults that hit the ensemble. Each starts from three serving servers, and is healed when its method returns. */
record ServerFaults(ZooKeeperEnsemble ensemble) {
    /** One set for all the tests of this package, which leave it as they found it. It ends with the JVM. */
    static final class Shared {
        static final ZooKeeperEnsemble ENSEMBLE = ZooKeeperEnsemble.startRelayed();

        private Shared() {}
    }

    void killLeader(Duration length) {
        kill(List.of(ensemble.leader()), length);
    }

    void isolateFollower(Random random, Duration length) {
        List<Relay> links = ensemble.linksToLeader(followers().get(random.nextInt(2)));
        links.forEach(Relay::cut);
        letFaultLast(length);
        links.forEach(Relay::restore);
    }

    void loseQuorum(Random random, Duration length) {
        List<ZooKeeperServer> servers = new ArrayList<>(ensemble.servers());
        Collections.shuffle(servers, random);
        List<ZooKeeperServer> two = servers.subList(0, 2);
        if (random.nextBoolean()) {
            kill(two, length);
        } else {
            two.forEach(server -> Programs.signal(server.process(), "STOP"));
            letFaultLast(length);
            two.forEach(server -> Programs.signal(server.process(), "CONT"));
        }
    }

    void expireSessions() {
        eventually("sessions to expire").until(() -> ensemble.leader().expireSessions() > 0);
    }

    List<ZooKeeperServer> followers() {
        List<ZooKeeperServer> followers = new ArrayList<>(ensemble.servers());
        followers.remove(ensemble.leader());
        return followers;
    }

    void kill(List<ZooKeeperServer> victims, Duration length) {
        whileDown(victims, () -> letFaultLast(length));
    }

    void whileDown(List<ZooKeeperServer> victims, Runnable meanwhile) {
        victims.forEach(ZooKeeperServer::stop);
        try {
            meanwhile.run();
        } finally {
            victims.parallelStream().forEach(ZooKeeperServer::start);
            ensemble.awaitServing();
        }
    }
}
