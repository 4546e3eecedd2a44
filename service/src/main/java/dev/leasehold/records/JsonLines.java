package dev.leasehold.records;

import dev.leasehold.events.KeyField;
import dev.leasehold.source.NewEvent;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** One JSON object on each line, sent as it is written. */
final class JsonLines implements Records {
    private final InputText text;
    private final @Nullable KeyField keyField;
    private long line;

    JsonLines(InputText text, @Nullable KeyField keyField) {
        this.text = text;
        this.keyField = keyField;
    }

    @Override
    public @Nullable Located next() throws IOException {
        while (true) {
            text.beginRecord(++line);
            String raw = text.reader.readLine();
            if (raw == null) {
                return null;
            }
            String json = text.check(line, raw).strip();
            if (!json.isEmpty()) {
                return new Located(line, eventOf(json));
            }
        }
    }

    private NewEvent eventOf(String json) {
        try {
            return keyField == null ? KeyField.keyless(json) : keyField.eventOf(json);
        } catch (IllegalArgumentException e) {
            boolean document = json.equals("{") || json.startsWith("[");
            throw new BadRecordException(
                    line,
                    document
                            ? "JSON Lines has one whole object on each line; `jq -c '.[]'` makes that of an array,"
                                    + " and `jq -c .` of indented objects"
                            : e.getMessage());
        }
    }
}
