package dev.leasehold.service.monitoring;

import java.util.concurrent.atomic.AtomicLongArray;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.RequestLog;
import org.eclipse.jetty.server.Response;

/** Counts answers by the first digit of their status. */
public final class Traffic implements RequestLog {
    private final AtomicLongArray answers = new AtomicLongArray(10);

    @Override
    public void log(Request request, Response response) {
        answers.incrementAndGet(response.getStatus() / 100);
    }

    long answers(int firstDigit) {
        return answers.get(firstDigit);
    }
}
