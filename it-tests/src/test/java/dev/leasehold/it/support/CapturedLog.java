package dev.leasehold.it.support;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.ThrowableProxyUtil;
import ch.qos.logback.core.AppenderBase;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Stream;
import org.slf4j.LoggerFactory;

/** Collects what Leasehold and the libraries below it log in this JVM, in place of the usual appenders, until closed. */
public final class CapturedLog extends AppenderBase<ILoggingEvent> implements AutoCloseable {
    private final Queue<String> entries = new ConcurrentLinkedQueue<>();
    private final Map<Logger, Level> levels = new HashMap<>();
    private final List<Logger> tops = new ArrayList<>();

    public CapturedLog(Level level) {
        start();
        Stream.of("dev.leasehold", "org.apache.zookeeper", "org.apache.curator", "io.netty")
                .forEach(name -> tops.add((Logger) LoggerFactory.getLogger(name)));
        for (Logger top : tops) {
            top.addAppender(this);
            top.setAdditive(false);
            for (Logger logger : top.getLoggerContext().getLoggerList()) {
                if (logger.getName().startsWith(top.getName())) {
                    levels.put(logger, logger.getLevel());
                    logger.setLevel(logger.equals(top) ? level : null);
                }
            }
        }
    }

    /** Each is {@code LEVEL logger message}, with any stack trace on further lines. */
    public List<String> entries() {
        return List.copyOf(entries);
    }

    @Override
    protected void append(ILoggingEvent event) {
        entries.add(event.getLevel() + " " + event.getLoggerName() + " " + event.getFormattedMessage()
                + (event.getThrowableProxy() == null
                        ? ""
                        : "\n" + ThrowableProxyUtil.asString(event.getThrowableProxy())));
    }

    @Override
    public void close() {
        levels.forEach(Logger::setLevel);
        for (Logger top : tops) {
            top.detachAppender(this);
            top.setAdditive(true);
        }
    }
}
