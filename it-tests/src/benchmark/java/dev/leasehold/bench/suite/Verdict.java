package dev.leasehold.bench.suite;

/** Whether a target was met, and the figures that decided it. */
public record Verdict(String target, String measured, boolean met) {
    @Override
    public String toString() {
        return (met ? "met     " : "MISSED  ") + target + ": " + measured;
    }
}
