package dev.leasehold.zookeeper;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** Daemon threads, made when needed, for the few things that block: probing a server and closing a handle. */
final class Background {
    private static final Executor THREADS = new ThreadPoolExecutor(
            0, Integer.MAX_VALUE, 1, TimeUnit.SECONDS, new SynchronousQueue<>(), Background::newThread);

    private Background() {}

    static void run(Runnable task) {
        THREADS.execute(task);
    }

    static void runAfter(long millis, Runnable task) {
        CompletableFuture.delayedExecutor(millis, TimeUnit.MILLISECONDS, THREADS)
                .execute(task);
    }

    private static Thread newThread(Runnable task) {
        Thread thread = new Thread(task, "leasehold-zookeeper");
        thread.setDaemon(true);
        return thread;
    }
}
