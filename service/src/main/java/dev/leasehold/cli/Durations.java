package dev.leasehold.cli;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableMap;
import java.time.Duration;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine;

/** Reads durations as operators write them: {@code 500ms}, {@code 10s}, {@code 1.5m}. */
final class Durations {
    private static final Pattern FORM =
            Pattern.compile("(\\d{1,9}(?:\\.\\d+)?) ?(ms|s|m|h|d)", Pattern.CASE_INSENSITIVE);

    /** Longest first. */
    private static final ImmutableMap<String, Long> UNIT_MILLIS =
            ImmutableMap.of("d", 86_400_000L, "h", 3_600_000L, "m", 60_000L, "s", 1_000L, "ms", 1L);

    private Durations() {}

    static Duration parse(String text) {
        if (text.equals("0")) {
            return Duration.ZERO;
        }
        Matcher parts = FORM.matcher(text);
        if (!parts.matches()) {
            throw new CommandLine.TypeConversionException(
                    "\"" + text + "\" is not a duration; write a number and a unit, such as 500ms, 10s, 5m or 1h");
        }
        long unitMillis = requireNonNull(UNIT_MILLIS.get(parts.group(2).toLowerCase(Locale.ROOT)));
        Duration duration = Duration.ofMillis(Math.round(Double.parseDouble(parts.group(1)) * unitMillis));
        if (duration.toDays() > 3650) {
            throw new CommandLine.TypeConversionException("\"" + text + "\" is too long; the limit is 3650d");
        }
        return duration;
    }

    /** In the longest unit that loses nothing, for what an operator has set. */
    static String exact(Duration duration) {
        long millis = duration.toMillis();
        return UNIT_MILLIS.entrySet().stream()
                .filter(unit -> millis >= unit.getValue() && millis % unit.getValue() == 0)
                .findFirst()
                .map(unit -> millis / unit.getValue() + unit.getKey())
                .orElse("0s");
    }

    /** Short and rounded, for people. */
    static String format(Duration duration) {
        long millis = duration.toMillis();
        if (millis < 1_000) {
            return millis + "ms";
        }
        if (millis < 120_000) {
            return millis / 1_000 + (millis < 10_000 && millis % 1_000 >= 100 ? "." + millis % 1_000 / 100 : "") + "s";
        }
        return duration.toMinutes() < 120 ? duration.toMinutes() + "m" : duration.toHours() + "h";
    }
}
