package dev.leasehold.cli;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.function.IntSupplier;
import org.slf4j.LoggerFactory;

/** Lets a command that runs until Ctrl-C or SIGTERM finish in order, and exit with its own code. */
final class Stop {
    private static final CompletableFuture<Void> SIGNALLED = new CompletableFuture<>();
    private static volatile boolean expected;

    private Stop() {}

    /** From now on a signal ends {@link #await} instead of the process. Call it before starting what needs closing. */
    static void expect() {
        expected = true;
    }

    /** Returns on a signal, on an interrupt or when one of the futures completes, and throws if that one failed. */
    static void await(CompletableFuture<?>... endings) throws ExecutionException {
        try {
            CompletableFuture.anyOf(SIGNALLED, CompletableFuture.anyOf(endings)).get();
        } catch (InterruptedException stopped) {
            // The flag stays clear, so that the command can still wait for its things to close.
        }
    }

    /** Runs the process's command, and ends the process. */
    static void exitWith(IntSupplier command) {
        CompletableFuture<Integer> code = new CompletableFuture<>();
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            if (expected) {
                SIGNALLED.complete(null);
                Runtime.getRuntime().halt(code.join());
            }
        }));
        try {
            code.complete(command.getAsInt());
        } catch (Error e) {
            LoggerFactory.getLogger(Main.class).error("The command failed", e);
        } finally {
            code.complete(1);
        }
        // An orderly exit would wait 300 ms for any thread that is still in a system call.
        Runtime.getRuntime().halt(code.join());
    }
}
