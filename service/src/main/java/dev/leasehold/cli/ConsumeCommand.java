package dev.leasehold.cli;

import com.google.common.base.Utf8;
import dev.leasehold.agent.Lease;
import dev.leasehold.agent.LeaseLostException;
import dev.leasehold.events.EventProcessor;
import dev.leasehold.events.PartitionContext;
import dev.leasehold.events.StartFrom;
import dev.leasehold.json.Json;
import dev.leasehold.source.Event;
import dev.leasehold.source.Source;
import java.io.IOException;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
        name = "consume",
        description =
                "Join a group on a stream, and print a JSON line per event. Only what has been written out is checkpointed.")
final class ConsumeCommand implements Callable<Integer> {
    /** Whole lines are written about so many at a time, so that a kill or a second writer does not tear them. */
    private static final int WRITE_CHARACTERS = 2_048;

    @Spec
    CommandSpec command;

    @Mixin
    Connection connection;

    @Mixin
    StreamOptions stream;

    @Mixin
    AgentOptions options;

    @Option(
            names = "--from",
            paramLabel = "earliest|latest",
            description = "Where a new group begins. Default: earliest.")
    StartFrom startFrom = StartFrom.EARLIEST;

    @Option(names = "--json", hidden = true, description = "Accepted as by every command; the output is JSON anyway.")
    boolean json;

    private final CompletableFuture<Void> outputClosed = new CompletableFuture<>();

    @Override
    public Integer call() throws ExecutionException {
        try (Source source = stream.open();
                EventProcessor processor = EventProcessor.builder()
                        .connect(connection.options())
                        .group(options.group)
                        .agent(options::applyTo)
                        .source(source)
                        .startFrom(startFrom)
                        .threads(1)
                        .onBatch(this::print)
                        .build()) {
            Stop.expect();
            processor.start();
            Stop.await(processor.whenClosed(), outputClosed);
        }
        return 0;
    }

    private void print(List<Event> events, PartitionContext partition) throws IOException, InterruptedException {
        StringBuilder lines = new StringBuilder();
        for (Event event : events) {
            String line = Output.harmless(Json.text(fields(event)));
            if (lines.length() + line.length() > WRITE_CHARACTERS) {
                write(lines, partition.lease());
            }
            lines.append(line).append('\n');
        }
        write(lines, partition.lease());
    }

    private void write(StringBuilder lines, Lease lease) throws IOException, InterruptedException {
        if (!lease.isValid()) {
            throw new LeaseLostException(lease);
        }
        PrintWriter out = command.commandLine().getOut();
        out.append(lines);
        lines.setLength(0);
        if (out.checkError()) {
            outputClosed.complete(null);
            // Failing only once the command is closing keeps a retry, and its warning, out of `consume | head`.
            lease.pause(Duration.ofSeconds(10));
            throw new IOException("standard output is closed");
        }
    }

    private static Map<String, @Nullable Object> fields(Event event) {
        Map<String, @Nullable Object> fields = new LinkedHashMap<>();
        fields.put("partition", event.partition());
        byte[] key = event.keyBytes();
        boolean binaryKey = key != null && !Utf8.isWellFormed(key);
        fields.put("key", binaryKey ? null : event.key());
        if (binaryKey) {
            fields.put("keyBase64", Base64.getEncoder().encodeToString(key));
        }
        fields.put("position", event.position().toString());
        boolean text = Utf8.isWellFormed(event.value());
        fields.put("value", text && !event.isTombstone() ? event.text() : null);
        if (!text) {
            fields.put("valueBase64", Base64.getEncoder().encodeToString(event.value()));
        }
        if (!event.headers().isEmpty()) {
            fields.put("headers", event.headers());
        }
        return fields;
    }
}
