package dev.leasehold.examples;

import dev.leasehold.events.EventProcessor;
import dev.leasehold.events.Router;
import dev.leasehold.source.NewEvent;
import dev.leasehold.source.Source;
import dev.leasehold.source.Sources;

/**
 * Relays a PostgreSQL outbox to another source, such as a Kafka topic, keeping each key's order. Run as many copies as
 * you like: they share the partitions. After a crash some events are relayed again, under the same ids.
 *
 * <pre>java -cp service/target/leasehold.jar OutboxRelay.java ZOOKEEPER JDBC_URL TARGET_URI STREAM</pre>
 */
public final class OutboxRelay {
    private OutboxRelay() {}

    public static void main(String[] args) throws InterruptedException {
        EventProcessor relay = start(args[0], Sources.open(args[1], args[3]), Sources.open(args[2], args[3]));
        Runtime.getRuntime().addShutdownHook(new Thread(relay::close));
        Thread.currentThread().join();
    }

    static EventProcessor start(String zooKeeper, Source outbox, Source target) {
        target.create(8);
        Router router = new Router(target);
        EventProcessor relay = EventProcessor.builder()
                .connect(zooKeeper)
                .group(outbox.stream() + "-relay")
                .source(outbox)
                .onBatch((events, partition) ->
                        router.send(events.stream().map(NewEvent::copyOf).toList()))
                .build();
        relay.start();
        return relay;
    }
}
