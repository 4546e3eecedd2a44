package dev.leasehold.records;

import dev.leasehold.source.NewEvent;
import java.io.BufferedReader;
import java.io.FilterReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.charset.Charset;
import java.nio.charset.CodingErrorAction;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;

/** An input as characters, with a limit on how many of them one record may take. */
final class InputText {
    /** Stands for undecodable bytes. A decoder that throws does so a buffer ahead, where the line is unknown. */
    private static final String UNDECODABLE = "\uFFFF";

    private static final int MAX_RECORD_CHARACTERS = 2 * NewEvent.MAX_BYTES;

    final BufferedReader reader;
    private final Charset charset;
    private long recordLine = 1;
    private long recordCharacters;

    InputText(InputStream in, Charset encoding) throws IOException {
        BOMInputStream bytes = BOMInputStream.builder()
                .setInputStream(in)
                .setByteOrderMarks(ByteOrderMark.UTF_8, ByteOrderMark.UTF_16LE, ByteOrderMark.UTF_16BE)
                .get();
        charset = bytes.hasBOM() ? Charset.forName(bytes.getBOMCharsetName()) : encoding;
        Reader decoded = new InputStreamReader(
                bytes,
                charset.newDecoder()
                        .onMalformedInput(CodingErrorAction.REPLACE)
                        .onUnmappableCharacter(CodingErrorAction.REPLACE)
                        .replaceWith(UNDECODABLE));
        reader = new BufferedReader(new FilterReader(decoded) {
            @Override
            public int read(char[] buffer, int offset, int length) throws IOException {
                if (recordCharacters > MAX_RECORD_CHARACTERS) {
                    throw new BadRecordException(
                            recordLine, "the record is longer than the limit of " + NewEvent.MAX_BYTES + " bytes");
                }
                int read = super.read(buffer, offset, length);
                recordCharacters += read;
                return read;
            }
        });
    }

    /** The first line that is not blank, or nothing, without consuming it. */
    String firstLine() throws IOException {
        reader.mark(2 * MAX_RECORD_CHARACTERS);
        long number = 0;
        String line;
        do {
            line = reader.readLine();
            number++;
        } while (line != null && line.isBlank());
        reader.reset();
        return line == null ? "" : check(number, line);
    }

    void beginRecord(long line) {
        recordLine = line;
        recordCharacters = 0;
    }

    String check(long line, String text) {
        if (text.contains(UNDECODABLE) || text.indexOf('\0') >= 0) {
            throw new BadRecordException(
                    line,
                    "this is not " + charset
                            + " text; name the encoding with --encoding, such as windows-1252 or UTF-16LE");
        }
        return text;
    }
}
