package dev.leasehold.cli;

import dev.leasehold.agent.Agent;
import dev.leasehold.agent.Lease;
import dev.leasehold.agent.LeaseListener;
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
        name = "join",
        description = "Run an agent that prints a JSON line when it acquires, releases or loses a partition.")
final class JoinCommand implements Callable<Integer> {
    @Spec
    CommandSpec command;

    @Mixin
    Connection connection;

    @Mixin
    AgentOptions options;

    @Option(names = "--partitions", paramLabel = "N", description = "Create the group with N partitions if it is new.")
    @Nullable
    Integer partitions;

    @Option(names = "--json", hidden = true, description = "Accepted as by every command; the output is JSON anyway.")
    boolean json;

    private final CompletableFuture<Void> outputClosed = new CompletableFuture<>();

    private record Event(String event, int partition, String name, long fencingToken) {}

    @Override
    public Integer call() throws ExecutionException {
        Agent.Builder builder = options.builder(connection).listener(new Printer());
        if (partitions != null) {
            builder.initialPartitions(partitions);
        }
        Stop.expect();
        try (Agent agent = builder.build()) {
            Stop.await(agent.startAsync().thenCompose(joined -> agent.whenClosed()), outputClosed);
        }
        return 0;
    }

    private final class Printer implements LeaseListener {
        @Override
        public void onAcquired(Lease lease) {
            print("acquired", lease);
        }

        @Override
        public void onReleasing(Lease lease) {
            print("released", lease);
        }

        @Override
        public void onLost(Lease lease) {
            print("lost", lease);
        }

        private void print(String event, Lease lease) {
            if (!Output.jsonLine(command, new Event(event, lease.partition(), lease.name(), lease.fencingToken()))) {
                outputClosed.complete(null);
            }
        }
    }
}
