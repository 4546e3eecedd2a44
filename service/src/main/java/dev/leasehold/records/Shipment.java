package dev.leasehold.records;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import dev.leasehold.events.Router;
import dev.leasehold.source.SourceException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Sends an input's records in batches. A second thread reads, so that a slow pipe's records go out as they come and a
 * fast file's go out together.
 */
public final class Shipment {
    private static final int BATCH_RECORDS = 2_000;
    private static final int BUFFER_BYTES = 4 << 20;

    /** The input could not be sent to its end. The message says what was sent and what was not. */
    public static final class Incomplete extends RuntimeException {
        private static final long serialVersionUID = 1L;

        Incomplete(String message, Throwable cause) {
            super(message, cause);
        }
    }

    private final Router router;
    private final LongConsumer progress;
    private final BlockingQueue<Optional<Records.Located>> ready = new ArrayBlockingQueue<>(2 * BATCH_RECORDS);
    private final Semaphore room = new Semaphore(BUFFER_BYTES);
    private volatile @Nullable Throwable readFailure;
    private long sent;
    private long lastLine;

    private Shipment(Router router, LongConsumer progress) {
        this.router = router;
        this.progress = progress;
    }

    /** Reads to the end without sending, and returns the number of records. */
    public static long check(Records records, LongConsumer progress) throws IOException {
        long count = 0;
        while (records.next() != null) {
            progress.accept(++count);
        }
        return count;
    }

    /** Sends every record up to the first bad one, and returns how many there were. */
    public static long send(Records records, Router router, LongConsumer progress) throws InterruptedException {
        Shipment shipment = new Shipment(router, progress);
        Thread reader = new Thread(() -> shipment.read(records), "leasehold-produce-reader");
        reader.setDaemon(true);
        reader.start();
        try {
            return shipment.sendAll();
        } finally {
            reader.interrupt();
        }
    }

    private void read(Records records) {
        try {
            try {
                for (Records.Located next = records.next(); next != null; next = records.next()) {
                    room.acquire(next.event().bytes());
                    ready.put(Optional.of(next));
                }
            } catch (IOException | RuntimeException | Error e) {
                readFailure = e;
            }
            ready.put(Optional.empty());
        } catch (InterruptedException sendingFailed) {
            Thread.currentThread().interrupt();
        }
    }

    private long sendAll() throws InterruptedException {
        List<Optional<Records.Located>> taken = new ArrayList<>();
        do {
            taken.clear();
            taken.add(ready.take());
            ready.drainTo(taken, BATCH_RECORDS - 1);
            sendBatch(taken.stream().flatMap(Optional::stream).toList());
        } while (taken.get(taken.size() - 1).isPresent());
        Throwable failure = readFailure;
        if (failure != null) {
            throw new Incomplete(failure.getMessage() + ". " + sentSoFar(), failure);
        }
        return sent;
    }

    private void sendBatch(List<Records.Located> batch) {
        if (batch.isEmpty()) {
            return;
        }
        long endLine = batch.get(batch.size() - 1).line();
        try {
            router.send(Lists.transform(batch, Records.Located::event));
        } catch (SourceException e) {
            String outcome = !e.inDoubt()
                    ? sentSoFar()
                    : (sent == 0 ? "" : sentPart() + ". ") + "The " + count(batch.size()) + " from line "
                            + batch.get(0).line() + " to line " + endLine
                            + " may or may not have been sent; none after that was.";
            throw new Incomplete(requireNonNull(e.getMessage()).replaceAll("\\.$", "") + ". " + outcome, e);
        }
        room.release(batch.stream().mapToInt(record -> record.event().bytes()).sum());
        sent += batch.size();
        lastLine = endLine;
        progress.accept(sent);
    }

    private String sentSoFar() {
        return sent == 0 ? "Nothing was sent." : sentPart() + "; none after that was sent.";
    }

    private String sentPart() {
        return "Sent " + count(sent) + ", up to and including the one on line " + lastLine;
    }

    /** Such as "1 record" or "12 records". */
    public static String count(long records) {
        return records + (records == 1 ? " record" : " records");
    }
}
