package dev.leasehold.it.events;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.base.Throwables;
import dev.leasehold.events.Router;
import dev.leasehold.it.support.RedisServer;
import dev.leasehold.source.Event;
import dev.leasehold.source.Fetch;
import dev.leasehold.source.Generation;
import dev.leasehold.source.NewEvent;
import dev.leasehold.source.Position;
import dev.leasehold.source.Reader;
import dev.leasehold.source.Routed;
import dev.leasehold.source.Source;
import dev.leasehold.source.Sources;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.StreamEntryID;

class RedisSourceTest extends RetainingSourceContract {
    private final String prefix = "leasehold:{" + stream + "}";

    @Override
    Source open() {
        return Sources.open(RedisServer.shared().uri(), stream);
    }

    @Override
    void deleteStream() {
        try (Jedis redis = RedisServer.shared().connect()) {
            redis.del(redis.keys(prefix + "*").toArray(String[]::new));
        }
    }

    @Test
    void anyClientCanAddAndDeleteEntries() throws Exception {
        source.create(1);
        send(1, 1);
        Position first = source.bounds(0).end();
        try (Jedis redis = RedisServer.shared().connect()) {
            StreamEntryID erased = redis.xadd(prefix + ":0", StreamEntryID.NEW_ENTRY, Map.of("value", "erased"));
            redis.xadd(prefix + ":0", StreamEntryID.NEW_ENTRY, Map.of("key", "k", "value", "v", "origin", "php"));
            redis.xdel(prefix + ":0", erased);
        }
        try (Reader reader = source.openReader()) {
            Fetch.Batch batch = (Fetch.Batch) firstFetch(reader, first);
            assertThat(batch.events()).extracting(Event::text).containsExactly("v");
            assertThat(batch.events().get(0).headers()).isEqualTo(Map.of("origin", "php"));
            assertThat(batch.next()).isEqualTo(source.bounds(0).end());
        }
    }

    @Test
    void aSealedPartitionEndsThoughItsLastEntryWasDeletedUnread() throws Exception {
        source.create(1);
        send(1, 1);
        Position first = source.bounds(0).end();
        try (Jedis redis = RedisServer.shared().connect();
                Reader reader = source.openReader()) {
            StreamEntryID erased = redis.xadd(prefix + ":0", StreamEntryID.NEW_ENTRY, Map.of("value", "erased"));
            source.resize(2);
            redis.xdel(prefix + ":0", erased);

            Position end = source.bounds(0).end();
            assertThat(firstFetch(reader, first)).isEqualTo(new Fetch.Batch(0, List.of(), end, 0));
            assertThat(firstFetch(reader, end)).isEqualTo(new Fetch.End(0));
        }
    }

    @Test
    void aSealedPartitionEndsThoughTheLastEntryReadWasDeletedToo() throws Exception {
        source.create(1);
        send(1, 4);
        Position read = source.locate(0, 3);
        Position unread = source.bounds(0).end();
        source.resize(2);
        try (Jedis redis = RedisServer.shared().connect();
                Reader reader = source.openReader()) {
            redis.xdel(prefix + ":0", new StreamEntryID(read.cursor()), new StreamEntryID(unread.cursor()));

            Position end = source.bounds(0).end();
            assertThat(firstFetch(reader, read)).isEqualTo(new Fetch.Batch(0, List.of(), end, 0));
            assertThat(firstFetch(reader, end)).isEqualTo(new Fetch.End(0));
        }
    }

    @Test
    void batchWithADeletedPartitionAppendsNothing() {
        source.create(2);
        try (Jedis redis = RedisServer.shared().connect()) {
            redis.del(prefix + ":1");
        }
        NewEvent event = NewEvent.of(null, "v");
        assertThatThrownBy(
                        () -> source.append(new Generation(0, 2), List.of(new Routed(0, event), new Routed(1, event))))
                .hasMessageContaining("partition 1 was deleted");
        assertThat(source.bounds(0).end().offset()).isZero();
    }

    @Test
    void logsInWithThePasswordOfTheUriAndNeverShowsIt() throws Exception {
        try (Jedis redis = RedisServer.shared().connect()) {
            redis.aclSetUser("app", "on", ">p@ss word", "~leasehold:*", "+@all", "-@admin");
        }
        String uri = RedisServer.shared().uri();
        try (Source right = Sources.open(uri.replace("//", "//app:p%40ss%20word@") + "/3", stream);
                Source wrong = Sources.open(uri.replace("//", "//app:hunter2@"), stream);
                Reader reader = right.openReader()) {
            right.create(1);
            new Router(right).send("k", "v");
            assertThat(firstFetch(reader, right.bounds(0).start())).isInstanceOf(Fetch.Batch.class);
            assertThatThrownBy(source::layout).as("another database").hasMessageContaining("does not exist");
            assertThatThrownBy(wrong::layout)
                    .hasMessageContaining("WRONGPASS")
                    .satisfies(
                            e -> assertThat(Throwables.getStackTraceAsString(e)).doesNotContain("hunter2"));
        }
    }

    @Test
    void aSealedPartitionRefusesOtherClientsToo() {
        source.create(1);
        source.resize(2);
        try (Jedis redis = RedisServer.shared().connect()) {
            assertThatThrownBy(() -> redis.xadd(prefix + ":0", StreamEntryID.NEW_ENTRY, Map.of("value", "late")))
                    .hasMessageContaining("exhausted the last possible ID");
            redis.del(prefix);
        }
        assertThatThrownBy(() -> source.create(1)).hasMessageContaining("sealed partition of a deleted stream");
    }
}
