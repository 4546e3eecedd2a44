package dev.leasehold.cli;

import dev.leasehold.credentials.SecuritySettings;
import java.util.Map;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(name = "identity", description = "Print a digest user's identity, for --reader and --writer.")
final class IdentityCommand implements Runnable {
    @Mixin
    Output out;

    @ArgGroup(exclusive = false, validate = false, heading = SecurityOptions.HEADING)
    SecurityOptions security = new SecurityOptions();

    @Override
    public void run() {
        String identity = security.over(SecuritySettings.NONE).digestIdentity();
        out.print(Map.of("identity", identity), identity);
    }
}
