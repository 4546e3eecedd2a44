package dev.leasehold.bench.timings;

import static dev.leasehold.bench.timings.Stopwatch.Face.API;
import static dev.leasehold.bench.timings.Stopwatch.Face.CLI;
import static dev.leasehold.bench.timings.Stopwatch.Face.DASHBOARD;
import static dev.leasehold.bench.timings.Stopwatch.Face.REST;

import dev.leasehold.admin.Admin;
import dev.leasehold.admin.HistoryQuery;
import dev.leasehold.bench.timings.Stopwatch.Job;
import dev.leasehold.lookup.OwnerLookup;
import java.time.Duration;

/** Looking at a running group. */
record Reads(Stage stage, Shell shell, Stopwatch watch, Fleet fleet) {
    void timeAll() throws Exception {
        Admin admin = stage.admin;
        String group = fleet.group;
        time("List the groups", admin::groups, "group list", Stage.GROUPS);
        time("Describe a group", () -> admin.describe(group), "group describe " + group, fleet.path());
        time(
                "History, 50 entries",
                () -> admin.group(group).history(HistoryQuery.latest(50)),
                "group history " + group,
                fleet.path() + "/history");
        time(
                "Wait for a stable group",
                () -> admin.waitUntil(group, now -> now.summarize().isSettledWith(null), Duration.ofMinutes(1)),
                "group wait " + group,
                fleet.path() + "/wait");
        time("Export", () -> admin.group(group).export(), "group export " + group, fleet.path() + "/export");
        watch.time("List the agents", CLI, () -> shell.run("agent list " + group));
        watch.time("List the agents", REST, () -> stage.get(fleet.path() + "/agents"));
        watch.time("Find an agent's partitions", REST, () -> stage.get(fleet.path() + "/partitions?owner=worker-2"));
        watch.time("Metrics", REST, () -> stage.get("/metrics"));
        watch.time(
                "Open an owner lookup",
                API,
                () -> OwnerLookup.connect(stage.zooKeeper, group).close());

        watch.record("List the groups", DASHBOARD, stage.page::listMillis, Job.NOTHING);
        watch.record("Describe a group", DASHBOARD, () -> stage.page.firstPaintMillis(group), Job.NOTHING);
        watch.record("Find an agent's partitions", DASHBOARD, () -> stage.page.searchMillis("worker-2"), Job.NOTHING);
        stage.page.leave();
    }

    private void time(String feature, Job api, String command, String path) throws Exception {
        watch.time(feature, API, api);
        watch.time(feature, CLI, () -> shell.run(command));
        watch.time(feature, REST, () -> stage.get(path));
    }
}
