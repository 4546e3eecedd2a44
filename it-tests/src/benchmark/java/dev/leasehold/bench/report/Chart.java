package dev.leasehold.bench.report;

import com.google.common.primitives.Doubles;
import com.google.errorprone.annotations.FormatMethod;
import dev.leasehold.bench.contender.Contender;
import dev.leasehold.bench.rebalance.Outcome;
import dev.leasehold.bench.rebalance.Outcome.Status;
import dev.leasehold.bench.rebalance.Scenario;
import dev.leasehold.bench.rebalance.Schedule;
import dev.leasehold.bench.rebalance.Size;
import dev.leasehold.bench.suite.Numbers;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** Median time until settled, on a logarithmic axis: a block per shared size, a panel per scenario, a row per system. */
final class Chart {
    private static final int LABEL_WIDTH = 165;
    private static final int PANEL_WIDTH = 250;
    private static final int DECADE_WIDTH = 42;
    private static final int DECADES = 4;
    private static final int ROW_HEIGHT = 17;

    private final Measurements measured;
    private final StringBuilder shapes = new StringBuilder();
    private int y = 24;

    Chart(Measurements measured) {
        this.measured = measured;
        draw(
                "<text x='12' y='%d' font-size='14' font-weight='bold'>Median time until settled"
                        + " <tspan font-weight='normal'>(logarithmic; further left is faster)</tspan></text>",
                y);
        Schedule.SHARED_SIZES.forEach(this::block);
    }

    String svg() {
        int width = LABEL_WIDTH + Scenario.PLANNED.size() * PANEL_WIDTH;
        return String.format(Locale.ROOT, """
                <svg xmlns='http://www.w3.org/2000/svg' width='%1$d' height='%2$d' viewBox='0 0 %1$d %2$d' \
                font-family='sans-serif' font-size='11' fill='#24292f'>
                <rect width='100%%' height='100%%' fill='#fff'/>
                %3$s</svg>
                """, width, y + 14, shapes);
    }

    private void block(Size size) {
        List<Contender> systems = Stream.of(Contender.values())
                .filter(system -> Scenario.PLANNED.stream()
                        .anyMatch(scenario ->
                                measured.outcome(system, size, scenario).isPresent()))
                .toList();
        if (systems.isEmpty()) {
            return;
        }
        y += 34;
        draw("<text x='12' y='%d' font-size='13' font-weight='bold'>%s</text>", y, size);
        for (Scenario scenario : Scenario.PLANNED) {
            axis(scenario, y + systems.size() * ROW_HEIGHT + 6);
        }
        for (Contender system : systems) {
            y += ROW_HEIGHT;
            String weight = system == Contender.LEASEHOLD ? "bold" : "normal";
            draw("<text x='12' y='%d' font-weight='%s'>%s</text>", y, weight, system.label());
            for (Scenario scenario : Scenario.PLANNED) {
                measured.outcome(system, size, scenario).ifPresent(outcome -> point(system, outcome));
            }
        }
        y += ROW_HEIGHT;
    }

    private void axis(Scenario scenario, int bottom) {
        draw("<text x='%d' y='%d' font-weight='bold'>%s</text>", left(scenario), y, scenario.title());
        for (int decade = 0; decade <= DECADES; decade++) {
            int x = left(scenario) + decade * DECADE_WIDTH;
            draw("<path d='M%d %dV%d' stroke='#e4e7eb'/>", x, y + 5, bottom);
            draw(
                    "<text x='%d' y='%d' font-size='9' text-anchor='middle' fill='#6e7781'>%s</text>",
                    x, bottom + 11, Numbers.time(Math.pow(10, decade)));
        }
    }

    private void point(Contender system, Outcome outcome) {
        int left = left(outcome.scenario());
        if (!outcome.settled() && outcome.status() != Status.OVER_LIMIT) {
            draw("<text x='%d' y='%d' fill='#6e7781'>%s</text>", left + 4, y, outcome.summary());
            return;
        }
        double millis = outcome.settled() ? outcome.medianMillis() : (double) outcome.limitMillis();
        double x = left + DECADE_WIDTH * Doubles.constrainToRange(Math.log10(millis), 0, DECADES + 0.5);
        String colour = colour(system);
        draw("<path d='M%d %dH%.1f' stroke='%s' stroke-opacity='.35' stroke-width='3'/>", left, y - 4, x, colour);
        draw(
                "<circle cx='%.1f' cy='%d' r='4' stroke='%s' fill='%s'/>",
                x, y - 4, colour, outcome.settled() ? colour : "#fff");
        draw("<text x='%.1f' y='%d'>%s</text>", x + 8, y, outcome.summary());
    }

    private static int left(Scenario scenario) {
        return LABEL_WIDTH + Scenario.PLANNED.indexOf(scenario) * PANEL_WIDTH;
    }

    private static String colour(Contender system) {
        return switch (system.product()) {
            case LEASEHOLD -> "#009e73";
            case KAFKA -> "#57606a";
            case HELIX -> "#d55e00";
            case AZURE -> "#0072b2";
        };
    }

    @FormatMethod
    private void draw(String shape, Object... values) {
        shapes.append(String.format(Locale.ROOT, shape, values)).append('\n');
    }
}
