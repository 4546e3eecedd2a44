package dev.leasehold.admin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.leasehold.admin.internal.Catalog;
import dev.leasehold.admin.internal.Names;
import dev.leasehold.admin.internal.OpenGroup;
import dev.leasehold.admin.internal.StoreCalls;
import dev.leasehold.agent.Cluster;
import dev.leasehold.agent.Lease;
import dev.leasehold.core.model.Limits;
import dev.leasehold.core.store.InMemoryStore;
import dev.leasehold.core.store.Request;
import dev.leasehold.core.store.Store;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class NamedPartitionTest {
    @RegisterExtension
    final Cluster cluster = new Cluster();

    private final Crew crew = new Crew(cluster);

    @Test
    void anyUnicodeNameHasALeaseAndKeepsItsCheckpointThroughRemoval() throws InterruptedException {
        crew.start("a", agent -> agent.initialGroup(GroupSpec.named()));
        List<String> names = List.of("acme", "Acme", "../plan", "7", " ", "nul\0", "<b>東京</b>", "😀".repeat(128));
        crew.apply(Operation.add(names));
        names.forEach(name -> crew.lease(name).checkpoint("of " + name).join());
        Lease first = crew.lease("7");

        crew.apply(Operation.remove(List.of("7")));
        assertThat(first.isValid()).isFalse();
        crew.assertRefused(Operation.pause("7"), "it was removed");
        crew.apply(Operation.add(List.of("other", "7", "acme")));

        assertThat(names).allMatch(name -> crew.lease(name).lastCheckpoint().equals(Optional.of("of " + name)));
        assertThat(crew.lease("7").fencingToken()).isGreaterThan(first.fencingToken());
        assertThat(crew.lease("other").lastCheckpoint()).isEmpty();
        assertThat(crew.orders.history(HistoryQuery.latest(9).ofPartition("7"))).hasSize(3);
    }

    @Test
    void badNamesAreRefusedAndChangeNothing() throws InterruptedException {
        cluster.admin.createGroup("orders", GroupSpec.named());
        crew.apply(Operation.add(List.of("acme")));

        assertThatThrownBy(() -> Operation.add(List.of("x".repeat(129)))).hasMessageContaining("the limit is 128");
        assertThatThrownBy(() -> Operation.add(List.of(""))).hasMessageContaining("is empty");
        assertThatThrownBy(() -> Operation.add(List.of("\ud83d"))).hasMessageContaining("surrogate");
        crew.assertRefused(Operation.remove(List.of("acme", "acne")), "has no partition \"acne\"");
        crew.assertRefused(Operation.pause("0"), "has no partition \"0\"");
        crew.assertRefused(Operation.resize(4), "use `partition add`");
        crew.assertRefused(Operation.add(names("t", Limits.PARTITIONS)), "100,000");
    }

    @Test
    void addingOrRemovingOneOfThreeThousandDisturbsAtMostOneOther() throws InterruptedException {
        cluster.admin.createGroup("orders", GroupSpec.named());
        IntStream.range(0, 10).forEach(i -> crew.start("agent-" + i));
        assertThat(crew.apply(Operation.add(names("tenant-", 3_000))).moves()).hasSize(3_000);
        await().until(() -> crew.acquired.size() == 3_000);

        for (String name : List.of("newcomer", "tenant-1500", "tenant-1501", "tenant-7")) {
            List<Lease> others = crew.acquired.stream()
                    .filter(lease -> lease.isValid() && !lease.name().equals(name))
                    .toList();
            crew.apply(name.equals("newcomer") ? Operation.add(List.of(name)) : Operation.remove(List.of(name)));
            assertThat(others)
                    .filteredOn(lease -> !lease.isValid())
                    .hasSizeLessThanOrEqualTo(name.equals("newcomer") ? 0 : 1);
        }
    }

    @Test
    void concurrentAddsNeitherCollideNorRepeatAName() {
        cluster.admin.createGroup("orders", GroupSpec.named());
        List<String> shared = names("shared-", 600);

        List<CompletableFuture<Void>> adders = IntStream.range(0, 4)
                .mapToObj(adder -> CompletableFuture.runAsync(
                        () -> {
                            try (Admin admin = Admin.connect(cluster.options)) {
                                admin.group("orders").apply(Operation.add(shared), "tester");
                                for (int i = 0; i < 10; i++) {
                                    admin.group("orders")
                                            .apply(
                                                    Operation.add(List.of("own-" + adder + "-" + i, "both-" + i)),
                                                    "tester");
                                }
                            }
                        },
                        task -> new Thread(task).start()))
                .toList();
        adders.forEach(CompletableFuture::join);

        assertThat(crew.orders.export().partitions())
                .hasSize(600 + 40 + 10)
                .noneMatch(GroupExport.Partition::removed)
                .extracting(GroupExport.Partition::name)
                .doesNotHaveDuplicates();
    }

    @Test
    void anAddThatLosesToAnotherOfAsManyNamesIsMadeAgain() {
        InMemoryStore store = new InMemoryStore(System::currentTimeMillis);
        try (Admin rival = Admin.connect(store)) {
            rival.createGroup("orders", GroupSpec.named());
            AtomicBoolean overtaken = new AtomicBoolean();
            Tap slow = new Tap(store, (request, reply) -> {
                if (request instanceof Request.Prepare && !overtaken.getAndSet(true)) {
                    rival.group("orders").apply(Operation.add(List.of("a", "b", "c", "d")), "tester");
                }
                return reply;
            });
            try (Admin admin = Admin.connect(slow)) {
                admin.group("orders").apply(Operation.add(List.of("a", "x", "y", "z")), "tester");
            }

            assertThat(rival.describe("orders").partitions())
                    .extracting(PartitionDescription::name)
                    .containsExactly("a", "b", "c", "d", "x", "y", "z");
        }
    }

    @Test
    void namesAreNotRememberedFromAGroupThatZooKeeperHasLost() {
        AtomicLong clock = new AtomicLong();
        Names.Memory memory = new Names.Memory();
        for (List<String> names : List.of(List.of("acme", "globex"), List.of("globex", "acme"))) {
            InMemoryStore store = new InMemoryStore(clock::incrementAndGet);
            try (Admin admin = Admin.connect(store);
                    Store connection = store.connect(Store.Observer.NONE, Cluster.PATIENCE)) {
                admin.createGroup("orders", GroupSpec.named());
                admin.group("orders").apply(Operation.add(names), "tester");
                OpenGroup group = new Catalog(new StoreCalls(connection, Cluster.PATIENCE)).open("orders");

                assertThat(memory.of(group, group.plan().value().settings()).nameOf(0))
                        .isEqualTo(names.get(0));
            }
        }
    }

    /** In memory, because it takes a full group. */
    @Test
    void atTheLimitRemovedNamesMakeRoomAndTheirTokensStillGrow() {
        InMemoryStore store = new InMemoryStore(System::currentTimeMillis);
        try (Admin admin = Admin.connect(store)) {
            GroupAdmin group = admin.group("orders");
            List<GroupExport.Partition> full = IntStream.range(0, Limits.PARTITIONS)
                    .mapToObj(i -> new GroupExport.Partition(
                            i, "old-" + i, i == 0 ? 900 : 1, "end", i < 600, false, null, false))
                    .toList();
            long floor = group.importFrom(
                    new GroupExport(1, "orders", true, true, false, 0, 0, List.of(), Map.of(), 0, full));

            assertThat(group.apply(Operation.add(names("new-", 599)), "tester").warning())
                    .endsWith("lose their checkpoints to make room: 599");
            assertThat(group.apply(Operation.add(List.of("old-0")), "tester").warning())
                    .contains("lose their checkpoints");
            assertThatThrownBy(() -> group.apply(Operation.add(List.of("more")), "tester"))
                    .hasMessageContaining("100,000");

            List<GroupExport.Partition> after = group.export().partitions();
            assertThat(after.stream()
                            .map(GroupExport.Partition::name)
                            .distinct()
                            .count())
                    .isEqualTo(Limits.PARTITIONS);
            assertThat(after.subList(0, 600))
                    .allMatch(partition -> !partition.removed() && partition.checkpoint() == null);
            assertThat(after.get(599).name()).isEqualTo("old-0");
            assertThat(after.get(599).fencingToken()).isGreaterThanOrEqualTo(floor + 899);
        }
    }

    private static List<String> names(String prefix, int count) {
        return IntStream.range(0, count).mapToObj(i -> prefix + i).toList();
    }
}
