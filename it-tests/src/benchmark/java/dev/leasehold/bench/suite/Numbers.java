package dev.leasehold.bench.suite;

import java.math.BigDecimal;
import java.math.MathContext;
import java.text.DecimalFormat;
import java.text.DecimalFormatSymbols;
import java.util.Locale;

/** How the benchmark prints numbers. */
public final class Numbers {
    private Numbers() {}

    /** Three significant digits, which is more than the noise supports. */
    public static String rounded(double value) {
        return Double.isFinite(value)
                ? exact(BigDecimal.valueOf(value).round(new MathContext(3)).doubleValue())
                : String.valueOf(value);
    }

    public static String exact(double value) {
        return new DecimalFormat("#,##0.###", DecimalFormatSymbols.getInstance(Locale.ROOT)).format(value);
    }

    public static String time(double millis) {
        return millis < 1000 ? rounded(millis) + " ms" : rounded(millis / 1000) + " s";
    }
}
