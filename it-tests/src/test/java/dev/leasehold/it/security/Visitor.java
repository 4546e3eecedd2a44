package dev.leasehold.it.security;

import dev.leasehold.admin.Admin;
import dev.leasehold.it.support.Application;
import dev.leasehold.it.support.Cli;
import dev.leasehold.zookeeper.ZooKeeperOptions;
import java.nio.file.Path;
import java.util.List;

/** A program that creates a group in a secured ZooKeeper, with only the jars that an application has. */
final class Visitor {
    static final String GROUP = "visited";

    private Visitor() {}

    /** The arguments are the address and the root; then a trust store and a key store for TLS, or nothing for SASL. */
    static void visit(List<String> jvmOptions, String... arguments) {
        try (Cli visitor =
                Application.start(jvmOptions, Path.of("target/test-classes"), Main.class.getName(), arguments)) {
            visitor.awaitExit().succeeded();
        }
    }

    static final class Main {
        private Main() {}

        public static void main(String[] args) {
            ZooKeeperOptions open = ZooKeeperOptions.at(args[0]).withRoot(args[1]);
            ZooKeeperOptions secured = args.length == 2
                    ? open.withSasl("Client")
                    : open.withTrustStore(Path.of(args[2]), "")
                            .withKeyStore(Path.of(args[3]), SecuredServer.STORE_PASSWORD);
            try (Admin admin = Admin.connect(secured)) {
                admin.createGroup(GROUP, 1);
            }
        }
    }
}
