package dev.leasehold.records;

import dev.leasehold.source.NewEvent;
import java.io.IOException;
import java.io.InputStream;
import org.jspecify.annotations.Nullable;

/** An input's records, one at a time. */
public interface Records {
    /** An event and the line on which its record begins. */
    record Located(long line, NewEvent event) {}

    /**
     * The next record, or null at the end.
     *
     * @throws BadRecordException naming the line and what is wrong with it
     */
    @Nullable
    Located next() throws IOException;

    /** Reads from a stream, which the caller closes. */
    static Records read(InputStream in, InputFormat format) throws IOException {
        InputText text = new InputText(in, format.encoding());
        String first = text.firstLine().stripLeading();
        boolean json = format.syntax() == null
                ? first.isEmpty() || first.startsWith("{") || first.startsWith("[")
                : format.syntax() == InputFormat.Syntax.JSONL;
        return json ? new JsonLines(text, format.keyField()) : new CsvRecords(text, format);
    }
}
