package dev.leasehold.admin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNoException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.leasehold.agent.Agent;
import dev.leasehold.agent.Cluster;
import dev.leasehold.agent.FrozenLink;
import dev.leasehold.agent.Lease;
import dev.leasehold.core.model.LeaseholdException;
import dev.leasehold.core.store.GroupRef;
import dev.leasehold.core.store.Key;
import dev.leasehold.core.store.Reply;
import dev.leasehold.core.store.Request;
import dev.leasehold.core.store.Store;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class ExportTest {
    @RegisterExtension
    final Cluster old = new Cluster();

    @RegisterExtension
    final Cluster fresh = new Cluster();

    private final Crew before = new Crew(old);
    private final Crew after = new Crew(fresh);

    @Test
    void aMoveEndsWorkInOrderStopsTheOldGroupForGoodAndKeepsEverything() throws InterruptedException {
        old.admin.createGroup("orders", GroupSpec.named().withSettleDelay(Duration.ofSeconds(7)));
        Agent agent =
                old.start(old.agent("a").leaseDuration(Duration.ofSeconds(4)).worker(lease -> {
                    lease.pause(Duration.ofHours(1));
                    lease.checkpoint("last of " + lease.name()).join();
                }));
        before.apply(Operation.add(List.of("x", "y", "z")));
        await().until(() -> agent.status().partitions().size() == 3);
        before.apply(Operation.remove(List.of("z")));
        before.apply(Operation.pin("x", "a", true));
        before.apply(Operation.pause("y"));

        GroupExport export = before.orders.sealAndExport("tester");

        assertThat(export.sealed()).isTrue();
        assertThat(export.partitions())
                .allMatch(partition -> partition.checkpoint().equals("last of " + partition.name()));
        assertThat(agent.whenClosed())
                .failsWithin(Cluster.PATIENCE)
                .withThrowableThat()
                .withMessageContaining("sealed");
        assertThatThrownBy(() -> before.start("b")).hasMessageContaining("was sealed");
        assertThatThrownBy(() -> before.start("c", builder -> builder.initialPartitions(3)))
                .hasMessageContaining("was sealed");
        before.assertRefused(Operation.resume("y"), "was sealed");
        assertThat(old.describe().settings().sealed()).isTrue();
        assertThat(before.orders.sealAndExport("tester")).isEqualTo(export);

        after.orders.importFrom(export);
        assertThat(after.orders.export())
                .usingRecursiveComparison()
                .ignoringFields("sealed", "tokenFloor", "partitions.fencingToken")
                .isEqualTo(export);
        after.start("a");
        after.apply(Operation.add(List.of("z")));
        assertThat(after.lease("z").lastCheckpoint()).contains("last of z");
        assertThat(after.lease("x").fencingToken())
                .isGreaterThan(export.partitions().get(0).fencingToken());
        old.admin.deleteGroup("orders");
    }

    @Test
    void sealingFencesAnOwnerThatCannotHear() throws InterruptedException {
        old.admin.createGroup("orders", 1);
        FrozenLink link = new FrozenLink(old.options);
        before.start("a", agent -> agent.connect(link).leaseDuration(Duration.ofSeconds(2)));
        Lease lease = before.lease("0");
        link.freeze();
        CompletableFuture<Void> late = lease.checkpoint("late");

        GroupExport export = before.orders.sealAndExport("tester");

        assertThat(lease.isValid()).isFalse();
        link.thaw();
        assertThat(late).failsWithin(Cluster.PATIENCE);
        assertThat(before.orders.export()).isEqualTo(export);
    }

    @Test
    void aChangeThatASealOvertakesIsRefusedRatherThanLeftOutOfTheExport() {
        old.admin.createGroup("orders", 2);
        Store.Connector overtaken = new FrozenLink(old.options) {
            @Override
            public synchronized void submit(GroupRef group, Request request, Consumer<Reply> onReply) {
                if (request.equals(new Request.Read(List.of(Key.PLAN)))) {
                    assertThatNoException().isThrownBy(() -> before.orders.sealAndExport("mover"));
                }
                super.submit(group, request, onReply);
            }
        };

        try (Admin slow = Admin.connect(overtaken)) {
            assertThatThrownBy(() -> slow.group("orders").apply(Operation.pause("0"), "tester"))
                    .hasMessageContaining("was sealed");
        }
    }

    @Test
    void everyRestoreOfABackupGivesTokensAboveAllEarlierOnes() throws InterruptedException {
        old.admin.createGroup("orders", 1);
        before.start("a");
        GroupExport backup = before.orders.export();
        before.apply(Operation.pause("0"));
        before.apply(Operation.resume("0"));

        long floor = after.orders.importFrom(backup);

        assertThat(backup.sealed()).isFalse();
        assertThat(floor).isGreaterThan(before.lease("0").fencingToken()).isLessThan(1L << 53);
        assertThatThrownBy(() -> after.orders.importFrom(backup)).hasMessageContaining("already exists");
        assertThat(fresh.admin.group("elsewhere").importFrom(backup)).isGreaterThan(floor + 100);
    }

    @Test
    void aLaterRestoreGetsHigherTokensAlsoOfAGroupThatHasJustMoved() {
        old.admin.createGroup("orders", 1);
        after.orders.importFrom(before.orders.export());
        GroupExport backup = after.orders.export();

        long first = fresh.admin.group("first").importFrom(backup);
        long importedAt = System.currentTimeMillis();
        await().until(() -> System.currentTimeMillis() > importedAt + 10);

        assertThat(fresh.admin.group("second").importFrom(backup)).isGreaterThan(first + 10);
    }

    @Test
    void anImportThatWasCutShortCannotBeJoinedAndCanBeRunAgain() {
        List<GroupExport.Partition> partitions = IntStream.range(0, 600)
                .mapToObj(i -> new GroupExport.Partition(i, null, i, "c".repeat(4096), false, false, null, false))
                .toList();
        GroupExport export = new GroupExport(1, "orders", true, false, false, 0, 0, List.of(), Map.of(), 0, partitions);
        LeaseholdException cut = new LeaseholdException(LeaseholdException.Kind.UNAVAILABLE, "cut");
        Tap tap = new Tap(
                fresh.options,
                (request, reply) ->
                        request instanceof Request.Write write && write.ops().size() > 2
                                ? new Reply.Failed(cut)
                                : reply);
        try (Admin admin = Admin.connect(tap)) {
            assertThatThrownBy(() -> admin.group("orders").importFrom(export)).hasMessage("cut");
        }

        assertThat(fresh.admin.groups()).isEmpty();
        assertThatThrownBy(() -> after.start("a", agent -> agent.initialPartitions(600)))
                .hasMessageContaining("is being imported");
        long floor = after.orders.importFrom(export);
        assertThat(fresh.describe().partitions())
                .hasSize(600)
                .allMatch(partition -> partition.checkpoint().length() == 4096
                        && partition.fencingToken() == floor + partition.partition());
    }
}
