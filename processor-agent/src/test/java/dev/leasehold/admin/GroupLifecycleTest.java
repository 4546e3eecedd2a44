package dev.leasehold.admin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.leasehold.admin.internal.Catalog;
import dev.leasehold.admin.internal.OpenGroup;
import dev.leasehold.admin.internal.StoreCalls;
import dev.leasehold.agent.Agent;
import dev.leasehold.agent.Cluster;
import dev.leasehold.agent.FrozenLink;
import dev.leasehold.agent.Lease;
import dev.leasehold.core.model.LeaseholdException;
import dev.leasehold.core.store.GroupRef;
import dev.leasehold.core.store.Key;
import dev.leasehold.core.store.Op;
import dev.leasehold.core.store.Reply;
import dev.leasehold.core.store.Request;
import dev.leasehold.core.store.Store;
import java.time.Duration;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class GroupLifecycleTest {
    @RegisterExtension
    final Cluster cluster = new Cluster();

    private final Admin admin = cluster.admin;

    @Test
    void aNewGroupIsEmptyAndCannotBeCreatedTwice() {
        admin.createGroup("orders", 2_500);

        assertThat(admin.groups()).containsExactly(new GroupSummary("orders", GroupState.EMPTY, 0, 2_500, 0));
        assertThatThrownBy(() -> admin.createGroup("orders", 2_500)).hasMessage("group \"orders\" already exists");
        assertThatThrownBy(() -> admin.describe("ordrs"))
                .hasMessage("group \"ordrs\" does not exist; groups here: orders");
    }

    @Test
    void aGroupWithAgentsIsNotDeleted() {
        cluster.start(cluster.agent("a").initialPartitions(2).listener(lease -> {}));

        assertThatThrownBy(() -> admin.deleteGroup("orders"))
                .hasMessage("group \"orders\" still has agents (a); stop them first");
        cluster.awaitShares(2);
    }

    @Test
    void tokensKeepGrowingAcrossDeletionAndCheckpointsDoNot() {
        long highest = 0;
        for (int partitions : new int[] {1, 3, 2}) {
            CompletableFuture<Lease> first = new CompletableFuture<>();
            Agent agent = cluster.start(
                    cluster.agent("a").initialPartitions(partitions).listener(first::complete));
            GroupDescription group = cluster.awaitShares(partitions);
            long floor = highest;
            assertThat(group.partitions())
                    .allMatch(partition -> partition.fencingToken() > floor && partition.checkpoint() == null);
            highest = group.partitions().stream()
                    .mapToLong(PartitionDescription::fencingToken)
                    .max()
                    .orElseThrow();
            first.join().checkpoint("9").join();
            agent.close();

            admin.deleteGroup("orders");

            assertThat(admin.groupNames()).isEmpty();
        }
        assertThatThrownBy(() -> admin.deleteGroup("orders")).hasMessageContaining("does not exist");
    }

    @Test
    void aCreationCutShortAtAnyRequestLeavesNoGroupOrAWholeOne() {
        for (int cut = 0; !completes(cut, dying -> dying.createGroup("g", 1_200)); cut++) {
            if (admin.groupNames().contains("g")) {
                assertThat(admin.describe("g").partitions())
                        .hasSize(1_200)
                        .noneMatch(partition -> partition.reason().contains("missing"));
                admin.deleteGroup("g");
            }
        }
        assertThat(admin.describe("g").partitions()).hasSize(1_200);
    }

    @Test
    void aDeletionCutShortAtAnyRequestKeepsTheTokenFloor() {
        boolean completed = false;
        for (int cut = 0; !completed; cut++) {
            Agent agent = cluster.start(cluster.agent("a").initialPartitions(1).listener(lease -> {}));
            assertThat(cluster.awaitShares(1).partitions().get(0).fencingToken())
                    .isEqualTo(cut + 1);
            agent.close();

            completed = completes(cut, dying -> dying.deleteGroup("orders"));
        }
    }

    @Test
    void deletingAgainRemovesWhatADeletionThatWasCutShortLeft() {
        for (int cut = 0; ; cut++) {
            String name = "g" + cut;
            admin.createGroup(name, 1);
            if (completes(cut, dying -> dying.deleteGroup(name))) {
                return;
            }

            try {
                admin.deleteGroup(name);
            } catch (LeaseholdException goneFromView) {
                assertThat(goneFromView).hasMessageContaining("does not exist");
            }

            try (Store store = cluster.options.connect(Store.Observer.NONE, Cluster.PATIENCE)) {
                assertThat(new StoreCalls(store, Cluster.PATIENCE).read(new GroupRef(name, 1), new Key.Partition(0)))
                        .isNull();
            }
        }
    }

    @Test
    void nobodyIsWaitedForWhenTheLastAgentLeftWithoutANewPlan() throws InterruptedException {
        FrozenLink link = new FrozenLink(cluster.options);
        cluster.start(cluster.agent("a").connect(link).initialPartitions(2).listener(lease -> {}));
        cluster.awaitShares(2);
        link.freeze();
        try (Store store = cluster.options.connect(Store.Observer.NONE, Cluster.PATIENCE)) {
            OpenGroup group = new Catalog(new StoreCalls(store, Cluster.PATIENCE)).open("orders");
            group.members()
                    .keySet()
                    .forEach(member ->
                            group.calls().call(group.ref(), Request.Write.bury(member.incarnation(), Op.ANY_VERSION)));
        }

        assertThat(admin.group("orders").awaitHandoffs(Duration.ZERO)).isZero();
        link.thaw();
    }

    @Test
    void groupsUnderDifferentRootsAreApart() {
        try (Admin other = Admin.connect(cluster.options.withRoot(cluster.root + "-other"))) {
            admin.createGroup("orders", 1);

            assertThat(other.groupNames()).isEmpty();
        }
    }

    /** Runs the operation on a client that dies after so many requests. */
    private boolean completes(int requests, Consumer<Admin> operation) {
        AtomicInteger left = new AtomicInteger(requests);
        Store.Connector dying = new FrozenLink(cluster.options) {
            @Override
            public synchronized void submit(GroupRef group, Request request, Consumer<Reply> onReply) {
                if (left.getAndDecrement() <= 0) {
                    throw new CancellationException();
                }
                super.submit(group, request, onReply);
            }
        };
        try (Admin mortal = Admin.connect(dying)) {
            operation.accept(mortal);
            return true;
        } catch (CancellationException died) {
            return false;
        }
    }
}
