package dev.leasehold.cli;

import java.time.Duration;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine;

/** Reads durations as operators write them: {@code 500ms}, {@code 10s}, {@code 1.5m}. */
final class Durations {
    private static final Pattern FORM =
            Pattern.compile("(\\d{1,9}(?:\\.\\d+)?) ?(ms|s|m|h|d)", Pattern.CASE_INSENSITIVE);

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
        long unitMillis = switch (parts.group(2).toLowerCase(Locale.ROOT)) {
            case "ms" -> 1;
            case "s" -> 1_000;
            case "m" -> 60_000;
            case "h" -> 3_600_000;
            default -> 86_400_000;
        };
        Duration duration = Duration.ofMillis(Math.round(Double.parseDouble(parts.group(1)) * unitMillis));
        if (duration.toDays() > 3650) {
            throw new CommandLine.TypeConversionException("\"" + text + "\" is too long; the limit is 3650d");
        }
        return duration;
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
