package dev.leasehold.cli;

import static java.util.Objects.requireNonNullElse;

import dev.leasehold.credentials.SecuritySettings;
import dev.leasehold.service.ServiceConfig;
import dev.leasehold.zookeeper.ZooKeeperOptions;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** The options that say where ZooKeeper is, and how to get in. */
final class Connection {
    @Spec(Spec.Target.MIXEE)
    CommandSpec command;

    @Option(
            names = "--connect",
            paramLabel = "HOST:PORT",
            defaultValue = "${env:LEASEHOLD_CONNECT}",
            description = "The ZooKeeper servers, separated by commas. Default: LEASEHOLD_CONNECT.")
    @Nullable
    String address;

    @Option(
            names = "--root",
            paramLabel = "PATH",
            defaultValue = "${env:LEASEHOLD_ROOT}",
            description = "The node that holds the groups. Default: LEASEHOLD_ROOT, or /leasehold.")
    @Nullable
    String root;

    @ArgGroup(exclusive = false, validate = false, heading = SecurityOptions.HEADING)
    SecurityOptions security = new SecurityOptions();

    private SecuritySettings configured = SecuritySettings.NONE;
    /** Takes from the service's configuration what neither an option nor the environment gave. */
    void fallBackOn(ServiceConfig config) {
        address = address == null ? config.connect : address;
        root = root == null ? config.root : root;
        configured = config.security;
    }

    ZooKeeperOptions options() {
        if (address == null) {
            throw new ParameterException(
                    command.commandLine(), "Say where ZooKeeper is, with --connect HOST:PORT or LEASEHOLD_CONNECT");
        }
        return security.over(configured)
                .applyTo(
                        ZooKeeperOptions.at(address).withRoot(requireNonNullElse(root, ZooKeeperOptions.DEFAULT_ROOT)));
    }
}
