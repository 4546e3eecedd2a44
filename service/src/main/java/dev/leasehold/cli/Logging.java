package dev.leasehold.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.spi.Configurator;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.ThrowableProxyUtil;
import ch.qos.logback.core.AppenderBase;
import ch.qos.logback.core.spi.ContextAwareBase;
import java.time.temporal.ChronoUnit;

/**
 * Sends logs to standard error, a line each. It is code because parsing a Logback file would slow every command down.
 * {@code LEASEHOLD_LOG=debug} shows everything, with stack traces.
 */
public final class Logging extends ContextAwareBase implements Configurator {
    @Override
    public ExecutionStatus configure(LoggerContext context) {
        if (System.getProperty("logback.configurationFile") != null) {
            return ExecutionStatus.INVOKE_NEXT_IF_ANY;
        }
        Level level = Level.toLevel(System.getenv("LEASEHOLD_LOG"), Level.INFO);
        boolean debugging = !level.isGreaterOrEqual(Level.INFO);
        StandardError appender = new StandardError(debugging);
        appender.setContext(context);
        appender.start();
        context.getLogger("ROOT").addAppender(appender);
        context.getLogger("ROOT").setLevel(debugging ? Level.INFO : Level.ERROR);
        context.getLogger("dev.leasehold").setLevel(level);
        if (!debugging) {
            // Whatever matters of their failures comes back as an error in Leasehold's own words.
            context.getLogger("org.apache.zookeeper").setLevel(Level.OFF);
            context.getLogger("org.apache.curator").setLevel(Level.OFF);
        }
        return ExecutionStatus.DO_NOT_INVOKE_NEXT_IF_ANY;
    }

    private static final class StandardError extends AppenderBase<ILoggingEvent> {
        private final boolean stackTraces;

        StandardError(boolean stackTraces) {
            this.stackTraces = stackTraces;
        }

        @Override
        protected void append(ILoggingEvent event) {
            String line = event.getInstant().truncatedTo(ChronoUnit.MILLIS) + " " + event.getLevel() + " "
                    + Output.harmless(event.getFormattedMessage());
            var error = event.getThrowableProxy();
            if (error != null) {
                line += stackTraces
                        ? "\n" + ThrowableProxyUtil.asString(error)
                        : ": " + Output.harmless(requireNonNullElse(error.getMessage(), error.getClassName()));
            }
            System.err.writeBytes((line + "\n").getBytes(UTF_8));
        }
    }
}
