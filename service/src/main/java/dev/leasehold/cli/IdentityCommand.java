package dev.leasehold.cli;

import dev.leasehold.credentials.SecuritySettings;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

@Command(name = "identity", description = "Print a digest user's identity, for --reader and --writer.")
final class IdentityCommand implements Runnable {
    @Spec
    CommandSpec command;

    @ArgGroup(exclusive = false, validate = false, heading = SecurityOptions.HEADING)
    SecurityOptions security = new SecurityOptions();

    @Override
    public void run() {
        command.commandLine()
                .getOut()
                .println(security.over(SecuritySettings.NONE).digestIdentity());
    }
}
