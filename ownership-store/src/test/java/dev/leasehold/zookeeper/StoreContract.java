package dev.leasehold.zookeeper;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.leasehold.core.model.Cause;
import dev.leasehold.core.model.Ending;
import dev.leasehold.core.model.GroupHeader;
import dev.leasehold.core.model.Incarnation;
import dev.leasehold.core.model.Limits;
import dev.leasehold.core.model.MemberState;
import dev.leasehold.core.model.PartitionRecord;
import dev.leasehold.core.model.Profile;
import dev.leasehold.core.model.Settings;
import dev.leasehold.core.model.WorkStatus;
import dev.leasehold.core.plan.Plan;
import dev.leasehold.core.store.GroupRef;
import dev.leasehold.core.store.Key;
import dev.leasehold.core.store.Op;
import dev.leasehold.core.store.Reply;
import dev.leasehold.core.store.Reply.Rejected;
import dev.leasehold.core.store.Reply.Rejected.Why;
import dev.leasehold.core.store.Request;
import dev.leasehold.core.store.Store;
import dev.leasehold.core.store.Stored;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What the protocol relies on. The simulator's model and real ZooKeeper must both behave so. */
abstract class StoreContract {
    static final Duration PATIENCE = Duration.ofSeconds(20);
    static final GroupRef GROUP = new GroupRef("orders", 1);
    static final Key.Partition FIRST = new Key.Partition(0);
    static final Key.Partition SECOND = new Key.Partition(1);
    static final PartitionRecord FRESH = PartitionRecord.fresh(null, 0);
    static final GroupHeader HEADER = new GroupHeader(GroupHeader.Stage.READY, 1, 0, Settings.numbered(2));
    private static final MemberState STATE = new MemberState(Profile.of("a"), "", List.of());

    private final List<Object> heard = new CopyOnWriteArrayList<>();
    private Store store;

    abstract Store.Connector connector();

    @BeforeEach
    void createGroup() {
        store = connector()
                .connect(
                        new Store.Observer() {
                            @Override
                            public void changed(GroupRef group, Key<?> key) {
                                heard.add(key);
                            }

                            @Override
                            public void disconnected() {
                                heard.add("disconnected");
                            }
                        },
                        Duration.ofMillis(100));
        call(GroupRef.NONE, new Request.Prepare(0));
        write(new Op.Create<>(Key.HEADER, HEADER));
        call(GROUP, new Request.Prepare(2));
        write(new Op.Create<>(FIRST, FRESH), new Op.Create<>(SECOND, FRESH));
    }

    @AfterEach
    void disconnect() {
        store.close();
    }

    @Test
    void aWriteAtTheRightVersionRaisesItByOne() {
        Stored<PartitionRecord> before = read(FIRST);

        Reply.Written written = (Reply.Written) write(new Op.Update<>(FIRST, at("7"), 0));

        assertThat(read(FIRST)).isEqualTo(before.next(at("7"), written.atMillis()));
        assertThat(read(FIRST).version()).isEqualTo(1);
        assertThat(write(new Op.Update<>(FIRST, at("8"), 0))).isEqualTo(new Rejected(0, Why.CHANGED));
        assertThat(call(GROUP, new Request.Peek(FIRST))).isEqualTo(new Reply.Version(1));
    }

    @Test
    void aRejectedTransactionNamesItsCulpritAndAppliesNothing() {
        Op fine = new Op.Update<>(FIRST, at("7"), 0);

        assertThat(write(fine, new Op.Check(SECOND, 5), Op.touch(new Key.Clock())))
                .isEqualTo(new Rejected(1, Why.CHANGED));
        assertThat(write(fine, new Op.Create<>(SECOND, FRESH))).isEqualTo(new Rejected(1, Why.EXISTS));
        assertThat(write(fine, new Op.Check(new Key.Partition(2), Op.ANY_VERSION)))
                .isEqualTo(new Rejected(1, Why.MISSING));
        assertThat(read(FIRST).value()).isEqualTo(FRESH);
    }

    @Test
    void aReadLeavesOutWhatIsMissing() {
        Reply reply = call(GROUP, new Request.Read(List.of(new Key.Partition(7), FIRST, Key.PLAN, Key.HEADER)));

        assertThat(((Reply.Values) reply).found()).containsOnlyKeys(FIRST, Key.HEADER);
    }

    @Test
    void requestsAreAppliedInTheOrderSent() {
        List<CompletableFuture<Reply>> replies = IntStream.range(0, 50)
                .mapToObj(version -> send(GROUP, Request.Write.of(new Op.Update<>(FIRST, at("" + version), version))))
                .toList();

        assertThat(read(FIRST).value().checkpoint()).isEqualTo("49");
        assertThat(replies).allMatch(reply -> reply.join() instanceof Reply.Written);
    }

    @Test
    void sequenceNumbersGrowAndAreNeverReused() {
        Incarnation first = join();
        call(GROUP, Request.Write.bury(first, Op.ANY_VERSION));
        Incarnation second = join();
        Incarnation third = join();

        assertThat(second)
                .isGreaterThan(first)
                .isLessThan(third)
                .isEqualTo(new Incarnation(second.sequence(), 500, -42));
        assertThat(list(Key.Folder.MEMBERS, false)).isEqualTo(new Reply.Listing(List.of(second, third)));
        assertThat(list(Key.Folder.TOMBSTONES, false)).isEqualTo(new Reply.Listing(List.of(first)));
    }

    @Test
    void aJoinCountsTheOthersAndLeavesTheFolderAtTheNextSequenceNumber() {
        join();
        call(GROUP, Request.Write.bury(join(), Op.ANY_VERSION));

        Reply.Joined third = (Reply.Joined) call(GROUP, new Request.Join(0, 500, -42, STATE));

        assertThat(third.others()).isEqualTo(1);
        assertThat(call(GROUP, new Request.Peek(Key.Folder.MEMBERS)))
                .isEqualTo(new Reply.Version(third.incarnation().sequence() + 1));
    }

    @Test
    void aJoinFailsOnceTheHeaderHasChanged() {
        write(new Op.Update<>(Key.HEADER, HEADER, 0));

        assertThat(call(GROUP, new Request.Join(0, 500, 1, STATE))).isEqualTo(new Rejected(0, Why.CHANGED));
    }

    @Test
    void aRenewalDefeatsAnEviction() {
        Incarnation member = join();
        Op renewal = new Op.Update<>(new Key.OfMember(member), STATE, Op.ANY_VERSION);
        write(renewal);

        assertThat(call(GROUP, Request.Write.bury(member, 0))).isEqualTo(new Rejected(0, Why.CHANGED));
        assertThat(read(new Key.Tombstone(member))).isNull();
        assertThat(call(GROUP, Request.Write.bury(member, 1))).isInstanceOf(Reply.Written.class);
        assertThat(write(renewal)).isEqualTo(new Rejected(0, Why.MISSING));
    }

    @Test
    void theMembersFolderCanBeDeletedOnlyWhenEmpty() {
        Incarnation member = join();
        Op delete = new Op.Delete(Key.Folder.MEMBERS, Op.ANY_VERSION);
        assertThat(write(delete)).isEqualTo(new Rejected(0, Why.NOT_EMPTY));

        call(GROUP, Request.Write.bury(member, 0));

        assertThat(write(delete)).isInstanceOf(Reply.Written.class);
        assertThat(call(GROUP, new Request.Join(0, 500, 1, STATE))).isEqualTo(new Rejected(1, Why.MISSING));
        assertThat(list(Key.Folder.MEMBERS, false)).isEqualTo(new Rejected(0, Why.MISSING));
    }

    @Test
    void aWatchFiresOnceAndNotForAKeyThatWasMissing() {
        Key.Bell bell = new Key.Bell(3);
        call(GROUP, new Request.Watch(bell));
        call(GROUP, new Request.Watch(Key.PLAN));
        list(Key.Folder.MEMBERS, true);

        write(Op.touch(bell));
        write(Op.touch(bell), new Op.Create<>(Key.PLAN, Plan.initial(HEADER.initial())));
        Key.OfMember member = new Key.OfMember(join());
        call(GROUP, new Request.Watch(member));
        call(GROUP, Request.Write.bury(member.incarnation(), 0));

        await().untilAsserted(() -> assertThat(heard).containsExactly(bell, Key.Folder.MEMBERS, member));
    }

    @Test
    void aReconnectIsAnnouncedAndDropsTheWatches() {
        call(GROUP, new Request.Watch(FIRST));

        store.reconnect();
        call(GROUP, new Request.Watch(SECOND));
        write(new Op.Update<>(FIRST, at("1"), 0), new Op.Update<>(SECOND, at("1"), 0));

        await().untilAsserted(() -> assertThat(heard).containsExactly("disconnected", SECOND));
    }

    @Test
    void aPurgeKeepsTheHeaderAndLaterGenerations() {
        GroupRef later = new GroupRef("orders", 2);
        call(later, new Request.Prepare(1));
        call(later, Request.Write.of(new Op.Create<>(FIRST, FRESH)));
        join();

        call(GROUP, new Request.Purge());

        assertThat(read(FIRST)).isNull();
        assertThat(write(new Op.Create<>(FIRST, FRESH))).isEqualTo(new Rejected(0, Why.MISSING));
        assertThat(call(later, new Request.Peek(FIRST))).isEqualTo(new Reply.Version(0));
        assertThat(call(GroupRef.NONE, new Request.ListGroups())).isEqualTo(new Reply.Names(List.of("orders")));
    }

    @Test
    void aFullBatchOfTheLargestRecordsFitsInOneReply() {
        String id = "i".repeat(Limits.NAME_CHARACTERS);
        PartitionRecord largest = new PartitionRecord(
                "😀".repeat(Limits.NAME_CHARACTERS),
                new PartitionRecord.Owner(new Incarnation(Integer.MAX_VALUE, 3_600_000, -1), id),
                1L << 53,
                "c".repeat(Limits.CHECKPOINT_BYTES),
                Cause.PINNED,
                id,
                Ending.TIMED_OUT,
                new WorkStatus(1L << 62, 1L << 62, true, "€".repeat(1_000)));
        List<Key.Partition> keys = IntStream.range(0, Request.Read.MOST_KEYS)
                .mapToObj(n -> new Key.Partition(2 + n))
                .toList();
        keys.forEach(key -> write(new Op.Create<>(key, largest)));

        Reply.Values values = (Reply.Values) call(GROUP, new Request.Read(keys));

        assertThat(keys).allMatch(key -> values.get(key).value().equals(largest));
    }

    static PartitionRecord at(String checkpoint) {
        return FRESH.withProgress(checkpoint, WorkStatus.UNKNOWN);
    }

    Reply write(Op... ops) {
        return call(GROUP, Request.Write.of(ops));
    }

    <V> Stored<V> read(Key<V> key) {
        return ((Reply.Values) call(GROUP, new Request.Read(List.of(key)))).get(key);
    }

    Reply call(GroupRef group, Request request) {
        return send(group, request).join();
    }

    private Incarnation join() {
        return ((Reply.Joined) call(GROUP, new Request.Join(0, 500, -42, STATE))).incarnation();
    }

    private Reply list(Key.Folder folder, boolean watch) {
        return call(GROUP, new Request.ListFolder(folder, watch));
    }

    private CompletableFuture<Reply> send(GroupRef group, Request request) {
        CompletableFuture<Reply> reply = new CompletableFuture<>();
        store.submit(group, request, reply::complete);
        return reply.orTimeout(PATIENCE.toSeconds(), TimeUnit.SECONDS);
    }
}
