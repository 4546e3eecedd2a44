package dev.leasehold.bench.suite;

/** One measured value. The report gives each {@code table} a heading and a row per figure. */
public record Figure(String table, String label, double value, String unit) {
    @Override
    public String toString() {
        return label + ": " + Numbers.rounded(value) + " " + unit;
    }
}
