package dev.leasehold.bench.timings;

import static com.google.common.base.Preconditions.checkState;
import static dev.leasehold.bench.timings.Stopwatch.Face.API;
import static dev.leasehold.bench.timings.Stopwatch.Face.CLI;
import static dev.leasehold.bench.timings.Stopwatch.Face.DASHBOARD;
import static dev.leasehold.bench.timings.Stopwatch.Face.REST;

import dev.leasehold.admin.GroupAdmin;
import dev.leasehold.admin.Operation;
import dev.leasehold.agent.Agent;
import dev.leasehold.bench.timings.Stopwatch.Job;
import dev.leasehold.events.CheckpointReset;
import dev.leasehold.zookeeper.ZooKeeperOptions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** Changes of a running group, each until the agents have followed it. */
final class Orders {
    /** One order in each interface's words. The command has a %s for the group. */
    private record Order(Operation operation, String command, String route, String body, Page.Button button) {}

    private final Stage stage;
    private final Shell shell;
    private final Stopwatch watch;
    private final Fleet fleet;

    /** Left until last, so that the page is open only for its own figures. */
    private final List<Job> inBrowser = new ArrayList<>();

    Orders(Stage stage, Shell shell, Stopwatch watch, Fleet fleet) {
        this.stage = stage;
        this.shell = shell;
        this.watch = watch;
        this.fleet = fleet;
    }

    void timeAll() throws Exception {
        int more = fleet.partitions + fleet.partitions / 10;
        Order drain = new Order(
                Operation.drain("worker-1"),
                "agent drain %s worker-1",
                "drain",
                "{'agent':'worker-1'}",
                new Page.Button("tr[data-agent=worker-1]", "Drain", Map.of()));
        preview(drain);
        time("Drain an agent", drain, Operation.undrain("worker-1"));
        time("Pause a partition", ofPartition(Operation.pause("5"), "pause", "Pause"), Operation.resume("5"));
        time("Release a partition", ofPartition(Operation.release("5"), "release", "Release"), Operation.resume("5"));
        time(
                "Pin a partition",
                new Order(
                        Operation.pin("5", "worker-2", false),
                        "partition pin %s 5 worker-2",
                        "pin",
                        "{'partition':5,'agent':'worker-2'}",
                        new Page.Button("#detail", "Pin", Map.of("agent", "worker-2"))),
                Operation.unpin("5"));
        time(
                "Freeze",
                new Order(
                        Operation.freeze(),
                        "group freeze %s",
                        "freeze",
                        "",
                        new Page.Button(".page-head", "Freeze", Map.of())),
                Operation.unfreeze());
        time(
                "Grow by a tenth",
                new Order(
                        Operation.resize(more),
                        "group resize %s --partitions " + more,
                        "resize",
                        "{'partitions':" + more + "}",
                        new Page.Button(".page-head", "Resize", Map.of("partitions", "" + more))),
                Operation.resize(fleet.partitions));
        checkpoints("Set one checkpoint", "5", new Page.Button("#detail", "Set checkpoint", Map.of("to", "7")));
        checkpoints("Set all checkpoints", null, new Page.Button(".page-head", "Set checkpoints", Map.of("to", "7")));
        join();
        stage.page.firstPaintMillis(fleet.group + "?agents=all&p=5");
        for (Job job : inBrowser) {
            job.run();
        }
        stage.page.leave();
    }

    private static Order ofPartition(Operation operation, String verb, String label) {
        return new Order(
                operation,
                "partition " + verb + " %s 5",
                verb,
                "{'partition':5}",
                new Page.Button("#detail", label, Map.of()));
    }

    private void preview(Order order) throws Exception {
        String feature = "Preview a drain";
        watch.time(feature, API, () -> group().preview(order.operation()));
        watch.time(feature, CLI, () -> shell.run(order.command().formatted(fleet.group) + " --dry-run"));
        watch.time(
                feature,
                REST,
                () -> stage.send("POST", fleet.path() + "/" + order.route() + "?dryRun=true", order.body()));
        inBrowser.add(() ->
                watch.record(feature, DASHBOARD, () -> stage.page.previewMillis(order.button()), stage.page::cancel));
    }

    private void time(String feature, Order order, Operation opposite) throws Exception {
        Job undo = () -> {
            group().apply(opposite, "benchmark");
            settle();
        };
        watch.time(
                feature,
                API,
                () -> {
                    group().apply(order.operation(), "benchmark");
                    checkState(group().awaitHandoffs(Duration.ofMinutes(1)) == 0);
                },
                undo);
        watch.time(feature, CLI, () -> shell.run(order.command().formatted(fleet.group) + " --wait"), undo);
        watch.time(feature, REST, () -> postAndWait(order.route(), order.body()), undo);
        inBrowser.add(
                () -> watch.record(feature, DASHBOARD, () -> stage.page.orderMillis(order.button(), epoch()), undo));
    }

    private void checkpoints(String feature, String partition, Page.Button button) throws Exception {
        Job api = () -> {
            try (CheckpointReset reset = new CheckpointReset(ZooKeeperOptions.at(stage.zooKeeper), fleet.group)) {
                reset.apply(reset.plan(partition, "7", null), null, "benchmark");
            }
        };
        String command = "checkpoint set " + fleet.group + (partition == null ? "" : " " + partition) + " --to 7";
        String body = "{'partition':" + partition + ",'to':'7'}";
        watch.time(feature, API, api, this::settle);
        watch.time(feature, CLI, () -> shell.run(command), this::settle);
        watch.time(feature, REST, () -> stage.send("POST", fleet.path() + "/checkpoints", body), this::settle);
        inBrowser.add(
                () -> watch.record(feature, DASHBOARD, () -> stage.page.orderMillis(button, epoch()), this::settle));
    }

    private void join() throws Exception {
        String feature = "Join, until the first lease";
        watch.record(
                feature,
                API,
                () -> {
                    CountDownLatch first = new CountDownLatch(1);
                    try (Agent agent = Agent.builder()
                            .connect(stage.zooKeeper)
                            .group(fleet.group)
                            .listener(lease -> first.countDown())
                            .build()) {
                        return Stopwatch.millis(() -> {
                            agent.start();
                            checkState(first.await(1, TimeUnit.MINUTES));
                        });
                    }
                },
                fleet::settle);
        watch.record(feature, CLI, () -> shell.millisUntil(1, "join --group " + fleet.group), fleet::settle);
    }

    /** An order that changes nothing has the service catch up first. */
    private void settle() throws Exception {
        postAndWait("unfreeze", "");
    }

    private void postAndWait(String route, String body) throws Exception {
        stage.send("POST", fleet.path() + "/" + route, body);
        stage.get(fleet.path() + "/wait");
    }

    private long epoch() {
        return stage.http.get(fleet.path() + "/wait").json().get("epoch").asLong();
    }

    private GroupAdmin group() {
        return stage.admin.group(fleet.group);
    }
}
