package dev.leasehold.bench.timings;

import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/** Clients that each fetch one document again and again, with no pause, and read it to its last byte. */
record Load(URI uri, String encoding) {
    /** How long each answer took. */
    List<Double> millis(int clients, Duration duration) throws InterruptedException, ExecutionException {
        System.setProperty("http.maxConnections", String.valueOf(clients));
        long end = System.nanoTime() + duration.toNanos();
        ExecutorService threads = Executors.newFixedThreadPool(clients);
        try {
            List<Double> all = new ArrayList<>();
            for (Future<List<Double>> client :
                    threads.invokeAll(Collections.<Callable<List<Double>>>nCopies(clients, () -> fetchUntil(end)))) {
                all.addAll(client.get());
            }
            return all;
        } finally {
            threads.shutdown();
        }
    }

    private List<Double> fetchUntil(long end) throws IOException {
        List<Double> millis = new ArrayList<>();
        byte[] buffer = new byte[1 << 17];
        for (long began = System.nanoTime(); began - end < 0; began = System.nanoTime()) {
            HttpURLConnection connection = (HttpURLConnection) uri.toURL().openConnection();
            connection.setRequestProperty("Accept", "application/json");
            connection.setRequestProperty("Accept-Encoding", encoding);
            try (InputStream body = connection.getInputStream()) {
                while (body.read(buffer) >= 0) {
                    // Only the time counts. An error status or a body that is cut short throws.
                }
            }
            millis.add((System.nanoTime() - began) / 1e6);
        }
        return millis;
    }
}
