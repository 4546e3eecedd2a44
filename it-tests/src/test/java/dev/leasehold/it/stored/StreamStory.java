package dev.leasehold.it.stored;

import static org.awaitility.Awaitility.await;

import dev.leasehold.admin.Admin;
import dev.leasehold.admin.Operation;
import dev.leasehold.events.EventProcessor;
import dev.leasehold.events.EventProcessorBuilder;
import dev.leasehold.events.Router;
import dev.leasehold.source.Event;
import dev.leasehold.source.NewEvent;
import dev.leasehold.source.Retention;
import dev.leasehold.source.Source;
import dev.leasehold.source.Sources;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.postgresql.ds.PGSimpleDataSource;

/** The fixture's streams, and the groups that read them. */
final class StreamStory {
    private static final List<String> KEYS = List.of("c-1", "c-2", "Zürich");
    static final Duration RETENTION = Duration.ofDays(3);

    /** The key whose partition is paused in the middle of the resize, and that partition. */
    static final String HELD_UP_KEY = "c-2";

    static final String HELD_UP = String.valueOf(2 + Router.partitionOf(HELD_UP_KEY, 4));

    private StreamStory() {}

    /** Orders 0 to 5 were handled and trimmed, 6 to 11 handled and kept, and 12 to 23 wait. */
    static void write(String zooKeeper, String group, String uri) {
        try (Source source = Sources.open(uri, "orders")) {
            source.create(2);
            Retention retention = source.retention().orElseThrow();
            send(source, 0, 6);
            handle(zooKeeper, group, uri, source, 6);
            retention.setPeriod(Duration.ZERO);
            await().until(() -> retention.trim(source.layout().partitions()) > 0);
            retention.setPeriod(RETENTION);

            send(source, 6, 12);
            handle(zooKeeper, group, uri, source, 6);
            send(source, 12, 18);
            source.bounds(
                    source.layout().partitions()); // In PostgreSQL these now have offsets, and the next have none.
            send(source, 18, 24);
        }
    }

    /**
     * A stream that went from 2 to 4 to 8 partitions, of which the first two are cleaned up. Orders 12 to 23 are kept.
     * The group has handled them, except that one key's partition among the four is paused, and its successors wait.
     */
    static void writeMidResize(String zooKeeper, String group, String uri) {
        try (Source source = Sources.open(uri, "orders");
                Admin admin = Admin.connect(zooKeeper)) {
            source.create(2);
            send(source, 0, 6);
            handle(zooKeeper, group, uri, source, 6);
            source.resize(4);
            send(source, 6, 12);
            handle(zooKeeper, group, uri, source, 6);
            Retention retention = source.retention().orElseThrow();
            retention.setPeriod(Duration.ZERO);
            await().until(() -> {
                retention.trim(source.layout().partitions());
                return !retention.cleanUp().isEmpty();
            });
            retention.setPeriod(RETENTION);

            admin.group(group).apply(Operation.pause(HELD_UP), "operator");
            send(source, 12, 18);
            source.resize(8);
            send(source, 18, 24);
            handle(zooKeeper, group, uri, source, 8);
        }
    }

    static String keyOf(int order) {
        return KEYS.get(order % KEYS.size());
    }

    static void send(Source source, int from, int to) {
        new Router(source)
                .send(IntStream.range(from, to)
                        .mapToObj(order -> NewEvent.of(keyOf(order), "order " + order)
                                .withId("id-" + order)
                                .withHeader("region", "north"))
                        .toList());
    }

    /** Runs a processor until it has had so many events. In PostgreSQL it keeps its positions in the database. */
    static List<Event> handle(String zooKeeper, String group, String uri, Source source, int count) {
        List<Event> events = new CopyOnWriteArrayList<>();
        EventProcessorBuilder builder = EventProcessor.builder()
                .connect(zooKeeper)
                .group(group)
                .source(source)
                .agent(agent -> agent.id("processor"));
        if (uri.startsWith("jdbc:")) {
            PGSimpleDataSource pool = new PGSimpleDataSource();
            pool.setUrl(uri);
            builder.inTransaction(pool, (batch, transaction, partition) -> events.addAll(batch));
        } else {
            builder.onEvent((event, partition) -> events.add(event));
        }
        try (EventProcessor processor = builder.build()) {
            processor.start();
            await().atMost(GroupStory.PATIENCE).until(() -> events.size() >= count);
        }
        return events;
    }
}
