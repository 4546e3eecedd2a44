package dev.leasehold.bench.rebalance;

import dev.leasehold.bench.suite.Numbers;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

public record Size(int partitions, int agents) {
    private static final Pattern FORM = Pattern.compile("([1-9][0-9]{0,6})[xX×]([1-9][0-9]{0,6})");

    static Size parse(String text) {
        Matcher matcher = FORM.matcher(text);
        if (!matcher.matches()) {
            throw new IllegalArgumentException(
                    "write a size as partitions x agents, like 1024x16, not \"" + text + "\"");
        }
        return new Size(Integer.parseInt(matcher.group(1)), Integer.parseInt(matcher.group(2)));
    }

    @Override
    public String toString() {
        return Numbers.exact(partitions) + "×" + Numbers.exact(agents);
    }
}
