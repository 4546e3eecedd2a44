package dev.leasehold.it.scaling;

import dev.leasehold.events.EventProcessor;
import dev.leasehold.source.Sources;
import java.time.Duration;

/** An agent process that needs 10 ms for an event, and ends if the test's process does. */
public final class SlowConsumer {
    private SlowConsumer() {}

    /** Takes ZooKeeper's address, the source's URI, the group and stream, the test's process id and its own id. */
    public static void main(String[] arguments) {
        EventProcessor processor = EventProcessor.builder()
                .connect(arguments[0])
                .source(Sources.open(arguments[1], arguments[2]))
                .group(arguments[2])
                .agent(agent -> agent.id(arguments[4]))
                .threads(1)
                .batchSize(5)
                .statusInterval(Duration.ofMillis(100))
                .onEvent((event, partition) -> Thread.sleep(10))
                .build();
        Runtime.getRuntime().addShutdownHook(new Thread(processor::close));
        processor.start();
        ProcessHandle.of(Long.parseLong(arguments[3]))
                .ifPresent(test -> test.onExit().join());
        System.exit(0);
    }
}
