package dev.leasehold.json;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.zip.CRC32;

/** Writes fragments one after another, plainly or as one gzip stream that is spliced from their compressed forms. */
public final class FragmentWriter {
    private static final byte[] GZIP_HEADER = {0x1f, (byte) 0x8b, 8, 0, 0, 0, 0, 0, 0, (byte) 0xff};
    private static final byte[] EMPTY_LAST_BLOCK = {3, 0};
    private static final int TRAILER_BYTES = 8;

    private final OutputStream out;
    private final boolean gzip;
    private final CRC32 checksum = new CRC32();
    private int length;

    public FragmentWriter(OutputStream out, boolean gzip) throws IOException {
        this.out = out;
        this.gzip = gzip;
        if (gzip) {
            out.write(GZIP_HEADER);
        }
    }

    /** How many bytes a finished writer has written for these fragments. */
    public static long length(List<Fragment> fragments, boolean gzip) {
        return fragments.stream()
                        .mapToLong(fragment -> (gzip ? fragment.deflated() : fragment.bytes()).length)
                        .sum()
                + (gzip ? GZIP_HEADER.length + EMPTY_LAST_BLOCK.length + TRAILER_BYTES : 0);
    }

    public void write(Iterable<Fragment> fragments) throws IOException {
        for (Fragment fragment : fragments) {
            if (gzip) {
                checksum.update(fragment.bytes());
                length += fragment.bytes().length; // The format keeps the length modulo 2^32.
            }
            out.write(gzip ? fragment.deflated() : fragment.bytes());
        }
    }

    public void finish() throws IOException {
        if (gzip) {
            out.write(EMPTY_LAST_BLOCK);
            out.write(ByteBuffer.allocate(TRAILER_BYTES)
                    .order(ByteOrder.LITTLE_ENDIAN)
                    .putInt((int) checksum.getValue())
                    .putInt(length)
                    .array());
        }
    }
}
