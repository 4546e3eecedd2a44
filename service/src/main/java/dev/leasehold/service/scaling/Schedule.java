package dev.leasehold.service.scaling;

import static com.google.common.base.Preconditions.checkArgument;

import com.cronutils.model.CronType;
import com.cronutils.model.definition.CronDefinitionBuilder;
import com.cronutils.model.time.ExecutionTime;
import com.cronutils.parser.CronParser;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.time.zone.ZoneOffsetTransition;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A stretch of time that recurs, between two cron times on the clocks of one zone. */
final class Schedule {
    private static final CronParser CRON = new CronParser(CronDefinitionBuilder.instanceDefinitionFor(CronType.UNIX));

    private final ExecutionTime start;
    private final ExecutionTime end;
    private final ZoneId zone;
    private final String text;

    Schedule(@Nullable String start, @Nullable String end, @Nullable String zone) {
        if (start == null || end == null || zone == null) {
            throw new IllegalArgumentException("a schedule needs a start, an end and a zone");
        }
        checkArgument(!start.equals(end), "a schedule starts and ends at the same time, \"%s\"", start);
        this.start = parse(start);
        this.end = parse(end);
        try {
            this.zone = ZoneId.of(zone);
        } catch (DateTimeException e) {
            throw new IllegalArgumentException("\"" + zone + "\" is not a time zone; one looks like Europe/Berlin", e);
        }
        text = start + " to " + end + " in " + zone;
    }

    boolean covers(Instant now) {
        // Cron runs on a clock without daylight saving, so a time that the zone skips takes effect after the gap.
        ZonedDateTime clock = latestLocalTime(now).plusSeconds(1).atZone(ZoneOffset.UTC);
        Optional<ZonedDateTime> ended = end.lastExecution(clock);
        return start.lastExecution(clock)
                .filter(started -> ended.filter(started::isBefore).isEmpty())
                .isPresent();
    }

    /** While the zone repeats an hour this stands still, so that nothing starts or ends twice. */
    private LocalDateTime latestLocalTime(Instant now) {
        ZonedDateTime local = now.atZone(zone);
        ZoneOffsetTransition change = zone.getRules().getTransition(local.toLocalDateTime());
        boolean repeated = change != null && local.getOffset().equals(change.getOffsetAfter());
        return (change != null && repeated ? change.getDateTimeBefore().minusSeconds(1) : local.toLocalDateTime())
                .truncatedTo(ChronoUnit.MINUTES);
    }

    private static ExecutionTime parse(String cron) {
        try {
            return ExecutionTime.forCron(CRON.parse(cron).validate());
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(
                    "\"" + cron + "\" is not a cron time (minute, hour, day, month, weekday): " + e.getMessage(), e);
        }
    }

    @Override
    public String toString() {
        return text;
    }
}
