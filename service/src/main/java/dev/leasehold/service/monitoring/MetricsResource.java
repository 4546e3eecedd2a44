package dev.leasehold.service.monitoring;

import static java.util.Objects.requireNonNullElse;

import dev.leasehold.admin.GroupState;
import dev.leasehold.service.rest.Streams;
import dev.leasehold.service.view.Overview;
import dev.leasehold.service.view.View;
import dev.leasehold.service.view.WatchedGroup;
import io.prometheus.metrics.expositionformats.PrometheusTextFormatWriter;
import io.prometheus.metrics.model.snapshots.CounterSnapshot;
import io.prometheus.metrics.model.snapshots.CounterSnapshot.CounterDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot.GaugeDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.Labels;
import io.prometheus.metrics.model.snapshots.MetricSnapshot;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import io.swagger.v3.oas.annotations.Operation;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.core.StreamingOutput;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Prometheus metrics. No label names a partition or an agent, so a group costs the same few series at any size. */
@Path("/metrics")
public final class MetricsResource {
    private static final int MOST_GROUPS = 1_000;

    private final View view;
    private final Streams streams;
    private final Traffic traffic;

    private interface Reading {
        @Nullable
        Number of(Overview group);
    }

    public MetricsResource(View view, Streams streams, Traffic traffic) {
        this.view = view;
        this.streams = streams;
        this.traffic = traffic;
    }

    @GET
    @Operation(summary = "Metrics in Prometheus's text format")
    public Response metrics() {
        List<MetricSnapshot> metrics = new ArrayList<>(ofService());
        metrics.addAll(ofGroups(view.groups().stream()
                .limit(MOST_GROUPS)
                .map(WatchedGroup::overview)
                .toList()));
        StreamingOutput text = out -> PrometheusTextFormatWriter.create().write(out, new MetricSnapshots(metrics));
        return Response.ok(text, PrometheusTextFormatWriter.CONTENT_TYPE).build();
    }

    private List<MetricSnapshot> ofService() {
        var answers = CounterSnapshot.builder()
                .name("leasehold_http_responses")
                .help("HTTP answers, by the class of their status.");
        IntStream.rangeClosed(2, 5)
                .forEach(digit -> answers.dataPoint(count(traffic.answers(digit), Labels.of("status", digit + "xx"))));
        return List.of(
                gauge(
                        "zookeeper_up",
                        "1 while the service follows ZooKeeper.",
                        view.trouble().isEmpty() ? 1 : 0),
                gauge(
                        "view_stale_seconds",
                        "How long ago the view was last current; 0 while it is.",
                        requireNonNullElse(view.staleSeconds(), 0.0)),
                gauge(
                        "groups",
                        "Groups. Only the first 1,000 by name have series of their own.",
                        view.groups().size()),
                gauge("open_streams", "Event streams and waits that are open.", streams.open()),
                answers.build());
    }

    private static List<MetricSnapshot> ofGroups(List<Overview> groups) {
        var states =
                GaugeSnapshot.builder().name("leasehold_group_state").help("1 for the state that the group is in.");
        var plans = CounterSnapshot.builder().name("leasehold_group_plans").help("Changes of the group's plan.");
        for (Overview group : groups) {
            for (GroupState state : GroupState.values()) {
                states.dataPoint(
                        point(group.state() == state ? 1 : 0, Labels.of("group", group.name(), "state", state.name())));
            }
            plans.dataPoint(count(group.epoch(), Labels.of("group", group.name())));
        }
        return List.of(
                states.build(),
                plans.build(),
                gauge("agents", "Agents that are renewing.", groups, Overview::agents),
                gauge("partitions", "Partitions.", groups, Overview::partitions),
                gauge("owned_partitions", "Partitions with a renewing owner.", groups, Overview::owned),
                gauge(
                        "unowned_partitions",
                        "Partitions that have no owner and are not paused.",
                        groups,
                        Overview::unowned),
                gauge(
                        "moving_partitions",
                        "Partitions held by another agent than the planned one.",
                        groups,
                        Overview::moving),
                gauge("paused_partitions", "Partitions that an operator paused.", groups, Overview::paused),
                gauge("stalled_partitions", "Partitions whose work cannot go on.", groups, Overview::stalled),
                gauge("lag_events", "Events that wait, over all partitions.", groups, Overview::lagEvents),
                gauge("lag_seconds", "The age of the oldest event that waits.", groups, Overview::lagSeconds));
    }

    private static MetricSnapshot gauge(String name, String help, List<Overview> groups, Reading reading) {
        var gauge = GaugeSnapshot.builder().name("leasehold_group_" + name).help(help);
        for (Overview group : groups) {
            Number value = group.error() == null ? reading.of(group) : null;
            if (value != null) {
                gauge.dataPoint(point(value.doubleValue(), Labels.of("group", group.name())));
            }
        }
        return gauge.build();
    }

    private static MetricSnapshot gauge(String name, String help, double value) {
        return GaugeSnapshot.builder()
                .name("leasehold_" + name)
                .help(help)
                .dataPoint(point(value, Labels.EMPTY))
                .build();
    }

    private static GaugeDataPointSnapshot point(double value, Labels labels) {
        return GaugeDataPointSnapshot.builder().value(value).labels(labels).build();
    }

    private static CounterDataPointSnapshot count(long value, Labels labels) {
        return CounterDataPointSnapshot.builder()
                .value((double) value)
                .labels(labels)
                .build();
    }
}
