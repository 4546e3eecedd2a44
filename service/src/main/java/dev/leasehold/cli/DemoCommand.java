package dev.leasehold.cli;

import static java.util.Objects.requireNonNullElse;

import dev.leasehold.admin.Admin;
import dev.leasehold.demo.DemoResource;
import dev.leasehold.demo.Fleet;
import dev.leasehold.service.Service;
import dev.leasehold.service.ServiceConfig;
import dev.leasehold.zookeeper.EmbeddedZooKeeper;
import dev.leasehold.zookeeper.ZooKeeperOptions;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(name = "demo", description = "Run ZooKeeper, the dashboard and a few working agents in this process.")
final class DemoCommand implements Callable<Integer> {
    private static final int AGENTS = 3;

    @Spec
    CommandSpec command;

    @Option(names = "--port", paramLabel = "N", description = "The dashboard's. Default: 8080. 0 takes any free port.")
    @Nullable
    Integer port;

    @Override
    public Integer call() throws Exception {
        ServiceConfig config = new ServiceConfig();
        config.port = requireNonNullElse(port, config.port);
        Stop.expect();
        ScheduledExecutorService janitor = Executors.newSingleThreadScheduledExecutor();
        try (EmbeddedZooKeeper zooKeeper = EmbeddedZooKeeper.start();
                Fleet fleet = new Fleet(ZooKeeperOptions.at(zooKeeper.address()));
                Service service =
                        Service.start(config, ZooKeeperOptions.at(zooKeeper.address()), new DemoResource(fleet))) {
            for (int i = 0; i < AGENTS; i++) {
                fleet.add();
            }
            try (Admin admin = Admin.connect(zooKeeper.address())) {
                admin.waitUntil(Fleet.GROUP, group -> group.summarize().isSettledWith(AGENTS), Duration.ofSeconds(30));
            }
            Future<?> purging = janitor.scheduleWithFixedDelay(zooKeeper::purgeOldLogs, 10, 10, TimeUnit.MINUTES);
            PrintWriter out = command.commandLine().getOut();
            out.printf("""

                    Leasehold is serving at %s

                    Add an agent from another terminal:
                      bin/leasehold join --connect %s --group %s

                    Ctrl-C stops the demo and removes its data.
                    """, service.uri(), zooKeeper.address(), Fleet.GROUP);
            out.flush();
            Stop.await();
            purging.cancel(false);
        } finally {
            janitor.shutdownNow();
        }
        return 0;
    }
}
