package dev.leasehold.bench.soak;

import com.google.common.collect.LinkedHashMultiset;
import com.google.common.collect.Multiset;
import dev.leasehold.admin.Admin;
import dev.leasehold.admin.GroupAdmin;
import dev.leasehold.admin.Operation;
import dev.leasehold.core.model.Limits;
import dev.leasehold.it.support.Http;
import dev.leasehold.it.support.Relay;
import java.time.Duration;
import java.util.List;

/** What happens to the groups. Each round leaves them as it found them, so that the ends of rounds can be compared. */
final class Churn {
    private static final String GROUPS = "/api/v1/groups";

    private final List<Crew> crews;
    private final Http http;
    private final Relay servicesLink;
    private final Duration rest;
    private final Multiset<String> done = LinkedHashMultiset.create();
    private int rounds;

    /** The first crew's group must have no stream. */
    Churn(List<Crew> crews, Http http, Relay servicesLink, Duration rest) {
        this.crews = crews;
        this.http = http;
        this.servicesLink = servicesLink;
        this.rest = rest;
    }

    /** Until a history is full, each change of the plan adds a node. */
    void fillHistories(Admin admin) {
        for (Crew crew : crews) {
            GroupAdmin group = admin.group(crew.group);
            for (int i = 0; i < Limits.HISTORY_ENTRIES / 2; i++) {
                Waits.until(() -> group.apply(Operation.freeze(), "soak"));
                Waits.until(() -> group.apply(Operation.unfreeze(), "soak"));
            }
        }
    }

    /** Takes the next crew through everything. */
    void round() throws InterruptedException {
        Crew crew = crews.get(rounds % crews.size());
        String partition = "'partition':" + rounds++ % Flow.PARTITIONS;
        String veteran = "'agent':'" + Crew.VETERAN + "'";
        step("joins", crew, crew::join);
        step("leaves", crew, crew::leave);
        step("joins", crew, crew::join);
        step("crashes", crew, crew::crash);
        // One veteran is spared: a new session would drop the watches that it has piled up.
        if (!crew.equals(crews.get(1))) {
            step("network cuts", crew, crew::isolateVeteran);
        }
        order(crew, "drain", veteran);
        order(crew, "undrain", veteran);
        order(crew, "pin", partition + "," + veteran);
        order(crew, "unpin", partition);
        order(crew, "pause", partition);
        order(crew, "resume", partition);
        order(crew, "release", partition);
        if (crew.equals(crews.get(0))) {
            order(crew, "checkpoints", partition + ",'to':'earliest'");
            Waits.until(() -> {
                http.post(GROUPS, "{'name':'passing','partitions':59}");
                http.get(GROUPS + "/passing").json();
            });
            Waits.until(() -> {
                http.send("DELETE", GROUPS + "/passing", "");
                http.get(GROUPS + "/passing").problem(404);
            });
        }
        // Only once, since the service starts afresh after it, which would hide what it has piled up.
        if (rounds == 2) {
            step("network cuts", crew, servicesLink::dropConnections);
        }
    }

    void settle() {
        crews.forEach(this::settle);
    }

    private void order(Crew crew, String order, String fields) throws InterruptedException {
        String path = GROUPS + "/" + crew.group + "/" + order;
        step(
                "operator commands",
                crew,
                () -> Waits.until(() -> http.post(path, "{" + fields + "}").json()));
    }

    private void step(String kind, Crew crew, Runnable action) throws InterruptedException {
        action.run();
        settle(crew);
        done.add(kind);
        Thread.sleep(rest.toMillis());
    }

    private void settle(Crew crew) {
        Waits.until(() -> http.get(GROUPS + "/" + crew.group + "/wait?agents=" + crew.size())
                .json());
    }

    /** Such as "12 joins, 6 leaves". */
    @Override
    public String toString() {
        return String.join(
                ", ",
                done.entrySet().stream()
                        .map(kind -> kind.getCount() + " " + kind.getElement())
                        .toList());
    }
}
