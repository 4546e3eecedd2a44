package dev.leasehold.it.faults;

import static dev.leasehold.it.faults.Waits.eventually;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.leasehold.core.model.PartitionRecord;
import dev.leasehold.core.store.GroupRef;
import dev.leasehold.core.store.Key;
import dev.leasehold.core.store.Op;
import dev.leasehold.core.store.Reply;
import dev.leasehold.core.store.Request;
import dev.leasehold.core.store.Store;
import dev.leasehold.it.faults.Fleet.Member;
import dev.leasehold.it.support.Relay;
import dev.leasehold.it.support.Relay.Direction;
import dev.leasehold.zookeeper.ZooKeeperOptions;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** L15: the first write of a kind is applied and its reply lost, or it reaches its server after the agent gave up. */
class LostReplyTest {
    enum Write {
        JOIN,
        RENEWAL,
        PLAN,
        CLAIM,
        CHECKPOINT,
        RELEASE,
        EVICTION;

        boolean isIn(Request request) {
            return request instanceof Request.Write write
                    ? write.ops().stream().anyMatch(this::isMadeBy)
                    : this == JOIN && request instanceof Request.Join;
        }

        private boolean isMadeBy(Op op) {
            return switch (this) {
                case JOIN -> false;
                case RENEWAL -> op instanceof Op.Update && op.key() instanceof Key.OfMember;
                case PLAN -> op instanceof Op.Update && op.key().equals(Key.PLAN);
                case CLAIM -> stores(op, record -> record.owner() != null && record.checkpoint() == null);
                case CHECKPOINT -> stores(op, record -> record.owner() != null && record.checkpoint() != null);
                case RELEASE -> stores(op, record -> record.owner() == null);
                case EVICTION -> op instanceof Op.Delete && op.key() instanceof Key.OfMember;
            };
        }

        private static boolean stores(Op op, Predicate<PartitionRecord> test) {
            return op instanceof Op.Update<?> update
                    && update.value() instanceof PartitionRecord record
                    && test.test(record);
        }
    }

    /** The cases mostly wait, so they run side by side, each in a group of its own. */
    @TestFactory
    List<DynamicTest> noPartitionIsOwnedTwiceOrStuck(@TempDir Path folder) {
        List<DynamicTest> cases = new ArrayList<>();
        for (Write write : Write.values()) {
            for (Direction direction : Direction.values()) {
                FutureTask<Void> run = new FutureTask<>(() -> {
                    try (Fleet fleet = new Fleet(folder, 2, Duration.ofSeconds(2))) {
                        liveThrough(fleet, write, direction);
                    }
                    return null;
                });
                new Thread(run).start();
                cases.add(dynamicTest(write + (direction == Direction.REPLIES ? " unanswered" : " late"), run::get));
            }
        }
        return cases;
    }

    /** Agent a starts alone, hands a partition to b, and takes it back when b dies, which takes every kind of write. */
    private static void liveThrough(Fleet fleet, Write write, Direction direction) {
        CompletableFuture<Void> healed = new CompletableFuture<>();
        Member a = fleet.add(
                "a",
                links -> (observer, pause) -> new Saboteur(
                        ZooKeeperOptions.at(links.connectString()).connect(observer, pause),
                        links,
                        write,
                        direction,
                        healed));
        fleet.awaitSharedBy(List.of(a));
        Member b = fleet.add("b");
        fleet.awaitSharedBy(List.of(a, b));
        b.links().cut();
        eventually("the " + write + " to be hit").until(healed::isDone);
        fleet.awaitSharedBy(List.of(a));
    }

    /** Cuts the agent's connection just before the write, and heals it once the agent has turned to another server. */
    private static final class Saboteur implements Store {
        private final Store store;
        private final Links links;
        private final Write write;
        private final Direction direction;
        private final CompletableFuture<Void> healed;
        private List<Relay> cut = List.of();

        Saboteur(Store store, Links links, Write write, Direction direction, CompletableFuture<Void> healed) {
            this.store = store;
            this.links = links;
            this.write = write;
            this.direction = direction;
            this.healed = healed;
        }

        @Override
        public void submit(GroupRef group, Request request, Consumer<Reply> onReply) {
            if (cut.isEmpty() && write.isIn(request)) {
                cut = links.relays().stream().filter(Relay::isInUse).toList();
                cut.forEach(relay -> relay.cut(direction));
            }
            store.submit(group, request, onReply);
        }

        @Override
        public void reconnect() {
            store.reconnect();
            if (!cut.isEmpty()) {
                CompletableFuture.delayedExecutor(300, MILLISECONDS).execute(() -> {
                    cut.forEach(Relay::restore);
                    healed.complete(null);
                });
            }
        }

        @Override
        public void close() {
            store.close();
        }
    }
}
