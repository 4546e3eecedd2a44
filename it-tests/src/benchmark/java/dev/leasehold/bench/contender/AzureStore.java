package dev.leasehold.bench.contender;

import com.azure.messaging.eventhubs.CheckpointStore;
import com.azure.messaging.eventhubs.models.Checkpoint;
import com.azure.messaging.eventhubs.models.PartitionOwnership;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.LongAdder;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Ownership rows with etags, in memory. It counts requests as Blob Storage would get them: one per list or row. */
final class AzureStore implements CheckpointStore {
    private final Map<String, PartitionOwnership> rows = new HashMap<>();
    private final LongAdder requests;
    private long etags;

    AzureStore(LongAdder requests) {
        this.requests = requests;
    }

    // Greedy subscribes to the same Flux for each claim, and must see the rows as they are then.
    @Override
    public Flux<PartitionOwnership> listOwnership(String namespace, String hub, String group) {
        return Flux.defer(() -> Thread.currentThread().isInterrupted()
                ? Flux.error(new CancellationException("the processor was stopped in the middle of a cycle"))
                : Flux.fromIterable(list()));
    }

    @Override
    public Flux<PartitionOwnership> claimOwnership(List<PartitionOwnership> wanted) {
        return Flux.defer(() -> Flux.fromIterable(claim(wanted)));
    }

    @Override
    public Flux<Checkpoint> listCheckpoints(String namespace, String hub, String group) {
        return Flux.<Checkpoint>empty().doOnSubscribe(subscription -> requests.increment());
    }

    @Override
    public Mono<Void> updateCheckpoint(Checkpoint checkpoint) {
        return Mono.error(new UnsupportedOperationException("the benchmark processes no events"));
    }

    synchronized boolean names(String partition, String owner) {
        return rows.get(partition).getOwnerId().equals(owner);
    }

    private synchronized List<PartitionOwnership> list() {
        requests.increment();
        return new ArrayList<>(rows.values());
    }

    // The balancer builds each request afresh and changes no row that it reads, so rows need no copies.
    private synchronized List<PartitionOwnership> claim(List<PartitionOwnership> wanted) {
        requests.add(wanted.size());
        List<PartitionOwnership> granted = new ArrayList<>();
        for (PartitionOwnership request : wanted) {
            PartitionOwnership row = rows.get(request.getPartitionId());
            if (Objects.equals(row == null ? null : row.getETag(), request.getETag())) {
                request.setETag(Long.toString(++etags)).setLastModifiedTime(System.currentTimeMillis());
                rows.put(request.getPartitionId(), request);
                granted.add(request);
            }
        }
        return granted;
    }

    /** What a processor does when it stops: it clears the owner of each row that names it. */
    synchronized void relinquish(String owner) {
        claim(list().stream()
                .filter(row -> row.getOwnerId().equals(owner))
                .map(row -> new PartitionOwnership()
                        .setFullyQualifiedNamespace(row.getFullyQualifiedNamespace())
                        .setEventHubName(row.getEventHubName())
                        .setConsumerGroup(row.getConsumerGroup())
                        .setPartitionId(row.getPartitionId())
                        .setETag(row.getETag())
                        .setOwnerId(""))
                .toList());
    }
}
