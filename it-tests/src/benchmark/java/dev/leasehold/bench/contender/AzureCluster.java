package dev.leasehold.bench.contender;

import com.azure.messaging.eventhubs.DetachedBalancer;
import com.azure.messaging.eventhubs.LoadBalancingStrategy;
import dev.leasehold.bench.ownership.Recorder.Seat;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.IntStream;

/** The Event Hubs processor's real balancer, on a store in memory and a broker that costs nothing. */
final class AzureCluster implements Cluster {
    static final Duration DEFAULT_EXPIRY = Duration.ofMinutes(2);

    private final LoadBalancingStrategy strategy;
    private final Duration cycle;
    private final Duration expiryForCrash;
    private final LongAdder requests = new LongAdder();

    AzureCluster(LoadBalancingStrategy strategy, Duration cycle, Duration expiryForCrash) {
        this.strategy = strategy;
        this.cycle = cycle;
        this.expiryForCrash = expiryForCrash;
    }

    @Override
    public Group createGroup(int partitions, boolean forCrash) {
        return new Hub(partitions, forCrash ? expiryForCrash : DEFAULT_EXPIRY);
    }

    @Override
    public long requests() {
        return requests.sum();
    }

    @Override
    public void close() {}

    private final class Hub implements Group {
        private final AzureStore store = new AzureStore(requests);
        private final Map<String, Processor> receivers = new HashMap<>();
        private final List<String> partitions;
        private final Duration expiry;

        Hub(int partitions, Duration expiry) {
            this.partitions =
                    IntStream.range(0, partitions).mapToObj(String::valueOf).toList();
            this.expiry = expiry;
        }

        @Override
        public Member member(Seat seat, boolean willCrash) {
            return new Processor(this, seat);
        }

        /** As the broker does, disconnects the earlier receiver when another connects. */
        synchronized void connect(Processor processor, String partition) {
            if (!processor.stopped && store.names(partition, processor.id)) {
                Processor earlier = receivers.put(partition, processor);
                if (earlier != null) {
                    earlier.disconnect(partition);
                }
                processor.balancer.pumpStarted(partition);
                processor.seat.acquired(Integer.parseInt(partition));
            }
        }

        @Override
        public void close() {}
    }

    /** Schedules and stops its balancer as EventProcessorClient does, less that class's start delay of up to 2 s. */
    private final class Processor implements Member {
        private final String id = UUID.randomUUID().toString();
        private final ScheduledExecutorService scheduler = Executors.newSingleThreadScheduledExecutor();
        private final Hub hub;
        private final Seat seat;
        private final DetachedBalancer balancer;
        private Future<?> cycles;
        private volatile boolean stopped;

        Processor(Hub hub, Seat seat) {
            this.hub = hub;
            this.seat = seat;
            balancer = new DetachedBalancer(
                    id, hub.store, hub.partitions, strategy, hub.expiry, partition -> hub.connect(this, partition));
        }

        @Override
        public void start() {
            cycles = scheduler.scheduleWithFixedDelay(balancer::cycle, 0, cycle.toMillis(), TimeUnit.MILLISECONDS);
        }

        @Override
        public void crash() throws InterruptedException {
            stopped = true;
            cycles.cancel(true);
            scheduler.shutdown();
            scheduler.awaitTermination(1, TimeUnit.MINUTES);
            balancer.pumps().forEach(this::disconnect);
        }

        @Override
        public void close() throws InterruptedException {
            crash();
            hub.store.relinquish(id);
        }

        private void disconnect(String partition) {
            balancer.pumpStopped(partition);
            seat.released(Integer.parseInt(partition));
        }
    }
}
