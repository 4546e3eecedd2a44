package dev.leasehold.cli;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntSupplier;
import org.slf4j.LoggerFactory;

/** Lets a command that runs until Ctrl-C or SIGTERM finish in order, and exit with its own code. */
final class Stop {
    private static final long LONGEST_CLOSE_NANOS = 200_000_000;
    private static final CompletableFuture<Void> SIGNALLED = new CompletableFuture<>();
    private static volatile boolean expected;

    private Stop() {}

    /** From now on a signal ends {@link #await} instead of the process. Call it before starting what needs closing. */
    static void expect() {
        expected = true;
    }

    static boolean wasSignalled() {
        return SIGNALLED.isDone();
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
            int result = command.getAsInt();
            awaitEndOfSessions();
            code.complete(result);
        } catch (Error e) {
            LoggerFactory.getLogger(Main.class).error("The command failed", e);
        } finally {
            code.complete(1);
        }
        Runtime.getRuntime().halt(code.join());
    }

    /**
     * A ZooKeeper session closes in the background. Ending the JVM before that would leave it open on the server, and
     * would take longer too: the JVM waits 300 ms for any thread that is in a system call. The client's thread sleeps
     * once it is done.
     */
    private static void awaitEndOfSessions() {
        long deadline = System.nanoTime() + LONGEST_CLOSE_NANOS;
        for (Thread thread : Thread.getAllStackTraces().keySet()) {
            while (thread.getName().contains("-SendThread(")
                    && thread.isAlive()
                    && thread.getState() != Thread.State.TIMED_WAITING
                    && System.nanoTime() - deadline < 0) {
                LockSupport.parkNanos(500_000);
            }
        }
    }
}
