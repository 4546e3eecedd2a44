package dev.leasehold.cli;

import dev.leasehold.admin.Admin;
import java.util.concurrent.Callable;
import picocli.CommandLine.Mixin;

/** A command that does its work through {@link Admin}, and ends. */
abstract class AdminCommand implements Callable<Integer> {
    @Mixin
    Connection connection;

    @Mixin
    Output out;

    abstract void run(Admin admin) throws Exception;

    @Override
    public final Integer call() throws Exception {
        try (Admin admin = Admin.connect(connection.options())) {
            run(admin);
        }
        return 0;
    }
}
