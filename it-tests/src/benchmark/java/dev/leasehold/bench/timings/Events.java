package dev.leasehold.bench.timings;

import static com.google.common.base.Preconditions.checkState;
import static dev.leasehold.bench.timings.Stopwatch.Face.API;
import static dev.leasehold.bench.timings.Stopwatch.Face.CLI;

import com.google.common.collect.Lists;
import dev.leasehold.events.EventProcessor;
import dev.leasehold.events.KeyField;
import dev.leasehold.events.Router;
import dev.leasehold.source.Source;
import dev.leasehold.source.Sources;
import java.nio.file.Files;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;

/** A stream's life on one source. Each interface has a stream of its own, and each step runs once. */
record Events(Stage stage, Shell shell, Stopwatch watch, String label, String uri) {
    void timeAll(int partitions, int count) throws Exception {
        List<String> records = IntStream.range(0, count)
                .mapToObj(i ->
                        "{\"customer\":\"c-%d\",\"order\":%d,\"note\":\"%s\"}".formatted(i % 997, i, "x".repeat(50)))
                .toList();
        throughApi(label + "-api-" + count, partitions, records);
        throughCli(label + "-cli-" + count, partitions, records);
    }

    private void throughApi(String name, int partitions, List<String> records) throws Exception {
        CountDownLatch left = new CountDownLatch(records.size());
        KeyField key = new KeyField("customer");
        try (Source source = Sources.open(uri, name);
                EventProcessor processor = EventProcessor.builder()
                        .connect(stage.zooKeeper)
                        .group(name)
                        .source(source)
                        .onEvent((event, partition) -> left.countDown())
                        .build()) {
            watch.once(label + ": create a stream", API, () -> source.create(partitions));
            Router router = new Router(source);
            watch.once(
                    label + ": produce",
                    API,
                    () -> Lists.partition(records, 1_000)
                            .forEach(some ->
                                    router.send(some.stream().map(key::eventOf).toList())));
            watch.once(label + ": consume, from the start", API, () -> {
                processor.start();
                checkState(left.await(1, TimeUnit.MINUTES));
            });
            watch.once(label + ": double the partitions", API, () -> source.resize(2 * partitions));
        }
        stage.admin.deleteGroup(name);
    }

    private void throughCli(String name, int partitions, List<String> records) throws Exception {
        Files.write(shell.directory().resolve("events.jsonl"), records);
        String stream = " --source " + uri + " --stream " + name;
        watch.once(
                label + ": create a stream", CLI, () -> shell.run("stream create --partitions " + partitions + stream));
        watch.once(label + ": produce", CLI, () -> shell.run("produce events.jsonl --key-field customer" + stream));
        watch.add(
                label + ": consume, from the start",
                CLI,
                shell.millisUntil(records.size(), "consume --group " + name + stream));
        watch.once(label + ": describe a stream", CLI, () -> shell.run("stream describe" + stream));
        watch.once(
                label + ": double the partitions",
                CLI,
                () -> shell.run("stream resize --partitions " + 2 * partitions + stream));
        stage.admin.deleteGroup(name);
    }
}
