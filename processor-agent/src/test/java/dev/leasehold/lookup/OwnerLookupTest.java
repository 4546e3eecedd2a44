package dev.leasehold.lookup;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.leasehold.admin.Admin;
import dev.leasehold.admin.GroupDescription;
import dev.leasehold.admin.GroupSpec;
import dev.leasehold.admin.Operation;
import dev.leasehold.admin.Tap;
import dev.leasehold.admin.internal.Catalog;
import dev.leasehold.admin.internal.StoreCalls;
import dev.leasehold.agent.Agent;
import dev.leasehold.agent.Cluster;
import dev.leasehold.core.model.Incarnation;
import dev.leasehold.core.model.LeaseholdException;
import dev.leasehold.core.model.MemberState;
import dev.leasehold.core.model.Profile;
import dev.leasehold.core.model.Settings;
import dev.leasehold.core.store.Reply;
import dev.leasehold.core.store.Request;
import dev.leasehold.core.store.Store;
import dev.leasehold.core.store.Stored;
import dev.leasehold.events.Router;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class OwnerLookupTest {
    @RegisterExtension
    final Cluster cluster = new Cluster();

    @Test
    void keysLeadToTheOwnerOfTheRoutersPartitionThroughMovesAndResizesWithoutAWrite() {
        cluster.admin.createGroup("orders", 8);
        List<Request> requests = new CopyOnWriteArrayList<>();
        Tap tap = new Tap(cluster.options, (request, reply) -> {
            requests.add(request);
            return reply;
        });
        try (OwnerLookup lookup = OwnerLookup.connect(tap, "orders")) {
            assertThat(lookup.ownerOfKey("customer-1")).isEmpty();
            Agent a = start("a", 0);
            start("b", 0);
            awaitAgreement(lookup, cluster.awaitShares(4, 4));

            cluster.admin.group("orders").apply(Operation.resize(13), "tester");
            awaitAgreement(lookup, cluster.awaitShares(7, 6));

            a.close();
            awaitAgreement(lookup, cluster.awaitShares(13));
            assertThat(lookup.ownerOf(13)).isEmpty();
            assertThat(lookup.ownerOf(-1)).isEmpty();
        }
        assertThat(requests)
                .isNotEmpty()
                .noneMatch(request -> request instanceof Request.Write || request instanceof Request.Join);
    }

    @Test
    void theOldOwnerIsTheAnswerUntilItHasLetGo() {
        cluster.admin.createGroup("orders", 1);
        CountDownLatch letGo = new CountDownLatch(1);
        cluster.start(cluster.agent("slow").interruptAfter(Duration.ofHours(1)).worker(lease -> letGo.await()));
        start("b", 0);
        cluster.awaitShares(1, 0);
        try (OwnerLookup lookup = OwnerLookup.connect(cluster.options, "orders")) {
            cluster.admin.group("orders").apply(Operation.drain("slow"), "tester");
            await().until(() -> lookup.agents().size() == 1);

            assertThat(lookup.ownerOf(0).map(LiveAgent::id)).contains("slow");
            letGo.countDown();
            await().until(() -> lookup.ownerOf(0).map(LiveAgent::id).equals(Optional.of("b")));
        }
    }

    @Test
    void aCreationThatWasCutShortIsLeftToOthers() {
        Tap failing = new Tap(
                cluster.options,
                (request, reply) -> request instanceof Request.Write
                        ? new Reply.Failed(new LeaseholdException(LeaseholdException.Kind.CONFLICT, "cut short"))
                        : reply);
        try (Admin creator = Admin.connect(failing)) {
            assertThatThrownBy(() -> creator.createGroup("orders", 2)).hasMessage("cut short");
        }

        assertThatThrownBy(() -> OwnerLookup.connect(cluster.options, "orders"))
                .hasMessageContaining("still being created");
    }

    @Test
    void aMoveThatIsReversedBetweenTwoLooksIsSeen() {
        cluster.admin.createGroup("orders", 1);
        CountDownLatch firstLetsGo = new CountDownLatch(1);
        CountDownLatch secondLetsGo = new CountDownLatch(1);
        cluster.start(cluster.agent("a").interruptAfter(Duration.ofHours(1)).worker(lease -> firstLetsGo.await()));
        cluster.start(cluster.agent("b").interruptAfter(Duration.ofHours(1)).worker(lease -> secondLetsGo.await()));
        cluster.awaitShares(1, 0);
        try (Store store = cluster.options.connect(Store.Observer.NONE, Cluster.PATIENCE)) {
            Follower follower = new Follower(new Catalog(new StoreCalls(store, Cluster.PATIENCE)).open("orders"));
            cluster.admin.group("orders").apply(Operation.pin("0", "b", false), "tester");
            assertThat(follower.look(true).ownerOf(0).map(LiveAgent::id)).contains("a");
            firstLetsGo.countDown();
            cluster.awaitShares(1, 0);
            cluster.admin.group("orders").apply(Operation.pin("0", "a", false), "tester");

            assertThat(follower.look(true).ownerOf(0).map(LiveAgent::id)).contains("b");
        } finally {
            secondLetsGo.countDown();
        }
    }

    @Test
    void inANamedGroupTheKeyIsTheName() {
        cluster.admin.createGroup("orders", GroupSpec.named());
        start("a", 0);
        try (OwnerLookup lookup = OwnerLookup.connect(cluster.options, "orders")) {
            cluster.admin.group("orders").apply(Operation.add(List.of("acme")), "tester");
            await().until(() -> lookup.ownerOfKey("acme").isPresent());
            assertThat(lookup.ownerOfKey("other")).isEmpty();

            cluster.admin.group("orders").apply(Operation.remove(List.of("acme")), "tester");
            await().until(() -> lookup.ownerOfKey("acme").isEmpty());
        }
    }

    @Test
    void roundRobinStaysInTheBestTierAndFallsBackToNobody() {
        cluster.admin.createGroup("orders", 1);
        List<Agent> agents = List.of(start("spare", 1), start("c", 0), start("b", 0));
        try (OwnerLookup lookup = OwnerLookup.connect(cluster.options, "orders")) {
            AgentSelector selector = AgentSelector.roundRobin();
            await().untilAsserted(() ->
                    assertThat(lookup.agents()).extracting(LiveAgent::id).containsExactly("b", "c", "spare"));

            assertThat(Stream.generate(
                                    () -> lookup.select(selector).orElseThrow().id())
                            .limit(4))
                    .containsExactlyInAnyOrder("b", "b", "c", "c");

            agents.forEach(Agent::close);
            await().until(() -> lookup.select(selector).isEmpty());
        }
    }

    @Test
    void anOwnerThatFallsSilentSortsLastAndThenIsNoAnswerEvenWithNobodyToEvictIt() {
        Settings settings = Settings.numbered(1);
        Sighting fading = sighting("a", 0, 1);
        Sighting spare = sighting("b", 1, 2);
        View view = new View(settings, null, new Sighting[] {fading}, List.of(fading, spare));
        long now = System.nanoTime();
        spare.saw(0, now, now);

        fading.saw(
                0,
                now - Duration.ofMinutes(40).toNanos(),
                now - Duration.ofMinutes(40).toNanos());
        assertThat(view.agents()).extracting(LiveAgent::id).containsExactly("b", "a");
        assertThat(view.ownerOf(0).map(LiveAgent::availability)).contains(LiveAgent.Availability.QUIET);

        fading.saw(0, now, now);
        assertThat(fading.at(now + Duration.ofMinutes(21).toNanos())).isEmpty();
    }

    @Test
    void answersLapseWhileZooKeeperIsAwayAndReturnWithIt() {
        cluster.admin.createGroup("orders", 1);
        cluster.start(cluster.agent("a").leaseDuration(Duration.ofSeconds(1)).listener(lease -> {}));
        AtomicBoolean away = new AtomicBoolean();
        Reply failure = new Reply.Failed(new LeaseholdException(LeaseholdException.Kind.UNAVAILABLE, "away"));
        try (OwnerLookup lookup = OwnerLookup.connect(
                new Tap(cluster.options, (request, reply) -> away.get() ? failure : reply), "orders")) {
            await().until(() -> lookup.ownerOf(0).isPresent());
            away.set(true);
            await().until(() -> lookup.ownerOf(0).isEmpty());
            away.set(false);
            await().until(() -> lookup.ownerOf(0).isPresent());
        }
    }

    private static Sighting sighting(String id, int tier, int sequence) {
        MemberState state = new MemberState(new Profile(id, 1, 1, tier, "", false), "", List.of());
        return new Sighting(new Incarnation(sequence, 3_600_000, 0), new Stored<>(state, 0, 0));
    }

    private Agent start(String id, int tier) {
        return cluster.start(
                cluster.agent(id).tier(tier).address("http://" + id).listener(lease -> {}));
    }

    private static void awaitAgreement(OwnerLookup lookup, GroupDescription group) {
        await().untilAsserted(() -> {
            for (int i = 0; i < 100; i++) {
                String key = "customer-" + i;
                String owner = group.partitions()
                        .get(Router.partitionOf(key, group.partitions().size()))
                        .owner();
                assertThat(lookup.ownerOfKey(key).map(LiveAgent::address)).contains("http://" + owner);
            }
        });
    }
}
