package dev.leasehold.bench.contender;

import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.clients.consumer.CooperativeStickyAssignor;
import org.apache.kafka.clients.consumer.StickyAssignor;

/** What differs from Kafka's defaults, on the broker and in each consumer. */
record KafkaSettings(Map<String, String> broker, Map<String, String> consumer, Duration pollTimeout) {
    static KafkaSettings defaults(String protocol) {
        return new KafkaSettings(Map.of(), Map.of("group.protocol", protocol), Duration.ofMillis(100));
    }

    /** The classic protocol in two rounds, which stop only the partitions that move. */
    static KafkaSettings cooperative(Duration heartbeat) {
        return classic(heartbeat, CooperativeStickyAssignor.class);
    }

    /** The classic protocol in one round, which stops every partition. */
    static KafkaSettings eager(Duration heartbeat) {
        return classic(heartbeat, StickyAssignor.class);
    }

    /** The "consumer" protocol, whose heartbeat is a broker setting. */
    static KafkaSettings brokerAssigned(Duration heartbeat) {
        return tuned(heartbeat, Map.of("group.protocol", "consumer"));
    }

    boolean isTuned() {
        return !broker.isEmpty();
    }

    boolean isClassic() {
        return consumer.get("group.protocol").equals("classic");
    }

    private static KafkaSettings classic(Duration heartbeat, Class<?> assignor) {
        return tuned(
                heartbeat,
                Map.of(
                        "group.protocol", "classic",
                        "partition.assignment.strategy", assignor.getName(),
                        "heartbeat.interval.ms", String.valueOf(heartbeat.toMillis())));
    }

    private static KafkaSettings tuned(Duration heartbeat, Map<String, String> protocol) {
        Map<String, String> broker = Map.of(
                "socket.listen.backlog.size",
                "1024",
                "group.initial.rebalance.delay.ms",
                "0",
                "group.coordinator.append.linger.ms",
                "0",
                "group.min.session.timeout.ms",
                "1000",
                "group.consumer.assignment.interval.ms",
                "0",
                "group.consumer.assignor.offload.enable",
                "false",
                "group.consumer.heartbeat.interval.ms",
                String.valueOf(heartbeat.toMillis()),
                "group.consumer.min.heartbeat.interval.ms",
                "1",
                "group.consumer.min.session.timeout.ms",
                "1000");
        Map<String, String> consumer = new HashMap<>(protocol);
        consumer.putAll(Map.of(
                "enable.auto.commit",
                "false",
                "enable.metrics.push",
                "false",
                // JMX registers metrics for each partition under a lock that all consumers of a JVM share.
                "metric.reporters",
                "",
                "fetch.max.wait.ms",
                "10",
                "reconnect.backoff.ms",
                "5",
                "reconnect.backoff.max.ms",
                "5",
                "retry.backoff.max.ms",
                "5",
                "retry.backoff.ms",
                "5"));
        return new KafkaSettings(broker, consumer, heartbeat);
    }
}
