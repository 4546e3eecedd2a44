package dev.leasehold.cli;

import dev.leasehold.source.postgres.PostgresOutbox;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

@Command(name = "ddl", description = "Print the SQL that installs the PostgreSQL outbox, for a migration tool.")
final class StreamDdl implements Runnable {
    @Spec
    CommandSpec command;

    @Override
    public void run() {
        command.commandLine().getOut().print(PostgresOutbox.ddl());
    }
}
