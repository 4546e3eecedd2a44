package dev.leasehold.bench.timings;

import static org.awaitility.Awaitility.await;

import dev.leasehold.agent.Agent;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;

/** Agents in this JVM, called worker-0 and so on, that do no work. */
final class Fleet implements AutoCloseable {
    final String group;
    final int partitions;
    final Map<String, Long> acquiredAtMillis = new ConcurrentHashMap<>();
    private final Stage stage;
    private final List<Agent> agents = new ArrayList<>();

    /** Returns once the group, which is created if it is new, has settled. */
    Fleet(Stage stage, String group, int partitions, int size) {
        this.stage = stage;
        this.group = group;
        this.partitions = partitions;
        IntStream.range(0, size)
                .mapToObj(i -> Agent.builder()
                        .connect(stage.zooKeeper)
                        .group(group)
                        .initialPartitions(partitions)
                        .id("worker-" + i)
                        .listener(lease -> acquiredAtMillis.put(lease.name(), System.currentTimeMillis()))
                        .build())
                .forEach(agents::add);
        agents.get(0).startAsync().join();
        agents.stream().skip(1).map(Agent::startAsync).toList().forEach(CompletableFuture::join);
        settle();
    }

    /** The group's route in the REST API. */
    String path() {
        return Stage.GROUPS + "/" + group;
    }

    int size() {
        return agents.size();
    }

    void settle() {
        await().atMost(Duration.ofMinutes(3))
                .pollDelay(Duration.ZERO)
                .pollInSameThread()
                .ignoreExceptions()
                .untilAsserted(() -> stage.get(path() + "/wait?agents=" + agents.size()));
    }

    void shrink() {
        agents.remove(agents.size() - 1).close();
        settle();
    }

    @Override
    public void close() {
        agents.stream()
                .map(agent -> CompletableFuture.runAsync(agent::close, task -> new Thread(task).start()))
                .toList()
                .forEach(CompletableFuture::join);
    }
}
