package dev.leasehold.bench.timings;

import static com.google.common.base.Preconditions.checkState;
import static dev.leasehold.bench.suite.Numbers.rounded;

import dev.leasehold.admin.GroupExport;
import dev.leasehold.bench.report.Markdown;
import dev.leasehold.bench.suite.Heap;
import dev.leasehold.bench.suite.Options;
import dev.leasehold.bench.suite.Results;
import dev.leasehold.bench.suite.Suite;
import dev.leasehold.core.model.Limits;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** What a full group costs ZooKeeper and the service, for docs/sizing.md. It fails if 512 MB do not serve it. */
public final class LimitsSuite implements Suite {
    private static final String GROUP = "full";

    @Override
    public String name() {
        return "limits";
    }

    @Override
    public void measure(String part, Options options, Results results) throws Exception {
        List<List<String>> rows = new ArrayList<>();
        for (int bytes : List.of(16, Limits.CHECKPOINT_BYTES)) {
            rows.add(measure(bytes));
        }
        Markdown page = new Markdown("Limits");
        page.table(
                "100,000 partitions",
                List.of("Each checkpoint", "ZooKeeper's heap", "The service's heap"),
                rows.stream());
        Files.writeString(options.output().resolve("limits.md"), page.toString());
        System.out.println(page);
    }

    private static List<String> measure(int checkpointBytes) throws Exception {
        try (Stage stage = new Stage()) {
            String checkpoint = "x".repeat(checkpointBytes);
            List<GroupExport.Partition> partitions = IntStream.range(0, Limits.PARTITIONS)
                    .mapToObj(i -> new GroupExport.Partition(i, null, 1, checkpoint, false, false, null, false))
                    .toList();
            stage.admin
                    .group(GROUP)
                    .importFrom(new GroupExport(
                            GroupExport.FORMAT, GROUP, false, false, false, 0, 0, List.of(), Map.of(), 0, partitions));
            try (Fleet fleet = new Fleet(stage, GROUP, Limits.PARTITIONS, 8)) {
                new Load(stage.uri.resolve(fleet.path()), "identity")
                        .millis(checkpointBytes < 100 ? 20 : 2, Duration.ofSeconds(1));
                stage.page.firstPaintMillis(GROUP);
                fleet.shrink();
                String last = stage.http
                        .get(fleet.path() + "/partitions/99999")
                        .json()
                        .get("checkpoint")
                        .asText();
                checkState(last.equals(checkpoint), "the service answered with the checkpoint %s", last);
                int export = stage.http.get(fleet.path() + "/export").status();
                checkState(export == (checkpointBytes < 100 ? 200 : 409), "the export's status is %s", export);
                return List.of(
                        "%,d bytes".formatted(checkpointBytes),
                        heap(stage.ensemble.leader().process()),
                        heap(stage.service.process()));
            }
        }
    }

    private static String heap(Process jvm) throws IOException {
        return rounded(Heap.megabytes(Heap.classes(jvm.toHandle()))) + " MB";
    }
}
