package dev.leasehold.cli;

import static java.util.Objects.requireNonNullElse;

import dev.leasehold.service.Service;
import dev.leasehold.service.ServiceConfig;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(name = "server", description = "Run the REST service and the dashboard.")
final class ServerCommand implements Callable<Integer> {
    @Spec
    CommandSpec command;

    @Mixin
    Connection connection;

    @Parameters(paramLabel = "CONFIG.yml", arity = "0..1", description = "The configuration. Options override it.")
    @Nullable
    Path file;

    @Option(names = "--port", paramLabel = "N", description = "Default: 8080. 0 takes any free port.")
    @Nullable
    Integer port;

    @Override
    public Integer call() throws Exception {
        ServiceConfig config = file == null ? new ServiceConfig() : ServiceConfig.read(file);
        config.port = requireNonNullElse(port, config.port);
        connection.fallBackOn(config);
        Stop.expect();
        try (Service service = Service.start(config, connection.options())) {
            PrintWriter out = command.commandLine().getOut();
            out.println("Leasehold is serving at " + service.uri());
            out.flush();
            Stop.await();
        }
        return 0;
    }
}
