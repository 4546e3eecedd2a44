package dev.leasehold.bench.timings;

import static dev.leasehold.bench.timings.Stopwatch.Face.API;
import static dev.leasehold.bench.timings.Stopwatch.Face.CLI;
import static dev.leasehold.bench.timings.Stopwatch.Face.REST;

import com.google.common.math.Quantiles;
import dev.leasehold.admin.Admin;
import dev.leasehold.admin.GroupExport;
import dev.leasehold.admin.GroupSpec;
import dev.leasehold.admin.Operation;
import dev.leasehold.bench.timings.Stopwatch.Face;
import dev.leasehold.bench.timings.Stopwatch.Job;
import dev.leasehold.json.Json;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Making, filling and deleting groups that have no agents, of the size of one that has. */
record Lifecycle(Stage stage, Shell shell, Stopwatch watch, Fleet fleet) {
    private static final String NAME = "new";
    private static final String PATH = Stage.GROUPS + "/" + NAME;

    void timeAll() throws Exception {
        Admin admin = stage.admin;
        int count = fleet.partitions;
        Job delete = () -> admin.deleteGroup(NAME);
        createAndDelete(API, () -> admin.createGroup(NAME, count), delete);
        createAndDelete(
                CLI, () -> shell.run("group create new --partitions " + count), () -> shell.run("group delete new"));
        createAndDelete(
                REST,
                () -> stage.send("POST", Stage.GROUPS, "{'name':'new','partitions':" + count + "}"),
                () -> stage.send("DELETE", PATH, ""));

        GroupExport export = admin.group(fleet.group).export();
        String file = Json.text(export);
        Files.writeString(shell.directory().resolve("export.json"), file);
        watch.time("Import", API, () -> admin.group(NAME).importFrom(export), delete);
        watch.time("Import", CLI, () -> shell.run("group import new export.json"), delete);
        watch.time("Import", REST, () -> stage.send("POST", PATH + "/import", file), delete);

        List<String> names =
                IntStream.range(0, count).mapToObj(i -> "tenant-" + i).toList();
        String body = Json.text(Map.of("names", names));
        addNames(API, () -> admin.group(NAME).apply(Operation.add(names), "benchmark"));
        addNames(CLI, () -> shell.run("partition add new " + String.join(" ", names)));
        addNames(REST, () -> stage.send("POST", PATH + "/add", body));
    }

    private void createAndDelete(Face face, Job create, Job delete) throws Exception {
        List<Double> deletions = new ArrayList<>();
        watch.time("Create a group", face, create, () -> deletions.add(Stopwatch.millis(delete)));
        watch.record("Delete a group", face, () -> Quantiles.median().compute(deletions), Job.NOTHING);
    }

    private void addNames(Face face, Job add) throws Exception {
        watch.record(
                "Add as many names",
                face,
                () -> {
                    stage.admin.createGroup(NAME, GroupSpec.named());
                    return Stopwatch.millis(add);
                },
                () -> stage.admin.deleteGroup(NAME));
    }
}
