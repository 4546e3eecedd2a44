package dev.leasehold.cli;

import com.google.common.reflect.Reflection;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.leasehold.core.model.Settings;
import dev.leasehold.core.store.Key;
import dev.leasehold.zookeeper.ZooKeeperOptions;
import java.util.HashSet;
import java.util.List;
import org.apache.curator.CuratorZookeeperClient;
import org.apache.zookeeper.ZooKeeper;
import org.apache.zookeeper.client.ZKClientConfig;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;

/** Shortens the start of the process, which is most of a short command's time. */
final class Startup {
    private static volatile @Nullable Thread loader;

    private Startup() {}

    /** Call it first. It sets the libraries up on a second core while the command line is read. */
    static void begin() {
        // Picocli would load them all to make converters that no option uses.
        System.setProperty("picocli.converters.excludes", "java.sql.*,java.time.*");
        // Java 24 and later warn when Netty, which carries TLS to ZooKeeper, uses sun.misc.Unsafe.
        System.setProperty("io.netty.noUnsafe", "true");
        Thread thread = new Thread(Startup::loadLibraries, "leasehold-startup");
        loader = thread;
        thread.start();
    }

    /** Call it before anything logs: SLF4J complains of a logger that is used while another thread sets it up. */
    static void finish() {
        Thread thread = loader;
        if (thread != null) {
            Uninterruptibles.joinUninterruptibly(thread);
        }
    }

    /** The command with only the subcommand that the arguments name, or with all if they name none. */
    static CommandLine narrowed(Class<?> command, String[] args) {
        Command parent = command.getAnnotation(Command.class);
        for (Class<?> child : parent.subcommands()) {
            if (args.length > 1
                    && parent.name().equals(args[0])
                    && child.getAnnotation(Command.class).name().equals(args[1])) {
                return new CommandLine(CommandSpec.create().name(parent.name())).addSubcommand(child);
            }
        }
        return new CommandLine(command);
    }

    /** The results do not matter: what takes the time is loading and verifying the classes behind them. */
    private static void loadLibraries() {
        LoggerFactory.getILoggerFactory();
        new ZKClientConfig();
        Reflection.initialize(ZooKeeper.class, CuratorZookeeperClient.class);
        ZooKeeperOptions.at("localhost");
        Settings.numbered(1);
        // The first equals and hashCode of any record take the longest.
        boolean unused =
                new HashSet<>(List.of(Key.HEADER, Key.PLAN, new Key.Partition(0))).contains(new Key.Partition(0));
    }
}
