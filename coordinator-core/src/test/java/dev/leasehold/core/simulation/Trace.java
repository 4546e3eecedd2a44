package dev.leasehold.core.simulation;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** What happened, a line for each event. It is off until a seed fails and is run again, since text is slow. */
final class Trace {
    private final Timeline time;
    private final boolean on;
    private final List<String> lines = new ArrayList<>();

    Trace(Timeline time, boolean on) {
        this.time = time;
        this.on = on;
    }

    void add(Object who, String verb, Object what) {
        if (on) {
            lines.add(String.format(Locale.ROOT, "%10.3f ms  %-8s %s %s", time.now() / 1e6, who, verb, brief(what)));
        }
    }

    List<String> lines() {
        return lines;
    }

    private static String brief(Object what) {
        return String.valueOf(what)
                .replaceAll("Incarnation\\[sequence=(\\d+)[^]]*]", "#$1")
                .replaceAll("Profile\\[id=([^,]*)[^]]*]", "$1")
                .replaceAll("Settings\\[.*?attributes=\\{}]", "..")
                .replaceAll(", (status=WorkStatus\\[[^]]*]|modifiedMillis=-?\\d+|address=)|name=null, ", "")
                .replaceAll(
                        "\\b(incarnation|profile|presence|key|keys|value|found|ops|request|reply|grant|number)=", "");
    }
}
