package com.azure.messaging.eventhubs;

import com.azure.core.amqp.AmqpRetryOptions;
import com.azure.messaging.eventhubs.implementation.EventHubConnectionProcessor;
import com.azure.messaging.eventhubs.models.Checkpoint;
import com.azure.messaging.eventhubs.models.PartitionOwnership;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import reactor.core.publisher.Flux;
import reactor.core.scheduler.Schedulers;

/**
 * The package-private {@code PartitionBasedLoadBalancer}, which is why this class stands in Azure's package. Its
 * client and its pumps are stubs with no connection behind them, so it opens no socket.
 */
public final class DetachedBalancer {
    private static final String NAMESPACE = "namespace.invalid";
    private static final String HUB = "hub";

    private final Map<String, PartitionPump> pumps = new ConcurrentHashMap<>();
    private final PartitionBasedLoadBalancer balancer;

    /** {@code startPump} hears of each partition that the balancer has claimed and has no pump for. */
    public DetachedBalancer(
            String owner,
            CheckpointStore store,
            List<String> partitions,
            LoadBalancingStrategy strategy,
            Duration expiry,
            Consumer<String> startPump) {
        balancer = new PartitionBasedLoadBalancer(
                store,
                new Client(partitions),
                NAMESPACE,
                HUB,
                "group",
                owner,
                expiry.toSeconds(),
                new Pumps(store, startPump),
                error -> {
                    if (!(error.getThrowable() instanceof CancellationException)) {
                        System.err.println("Azure's balancer failed: " + error.getThrowable());
                    }
                },
                strategy);
    }

    public void cycle() {
        balancer.loadBalance();
    }

    public Set<String> pumps() {
        return pumps.keySet();
    }

    public void pumpStarted(String partition) {
        pumps.put(partition, new PartitionPump(partition, null, null));
    }

    public void pumpStopped(String partition) {
        pumps.remove(partition);
    }

    private final class Pumps extends PartitionPumpManager {
        private final Consumer<String> startPump;

        Pumps(CheckpointStore store, Consumer<String> startPump) {
            super(store, null, new EventHubClientBuilder(), null, new EventProcessorClientOptions());
            this.startPump = startPump;
        }

        @Override
        void startPartitionPump(PartitionOwnership claimed, Checkpoint checkpoint) {
            if (!pumps.containsKey(claimed.getPartitionId())) {
                startPump.accept(claimed.getPartitionId());
            }
        }

        @Override
        void verifyPartitionConnection(PartitionOwnership renewed) {}

        @Override
        Map<String, PartitionPump> getPartitionPumps() {
            return pumps;
        }
    }

    private static final class Client extends EventHubAsyncClient {
        private final List<String> partitions;

        Client(List<String> partitions) {
            super(
                    new ConnectionCacheWrapper(new EventHubConnectionProcessor(NAMESPACE, HUB, new AmqpRetryOptions())),
                    new EventHubMessageSerializer(),
                    Schedulers.immediate(),
                    false,
                    () -> {},
                    "client",
                    null,
                    null);
            this.partitions = partitions;
        }

        @Override
        Flux<String> getPartitionIds() {
            return Flux.fromIterable(partitions);
        }

        @Override
        public void close() {}
    }
}
