package dev.leasehold.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Suppliers;
import com.google.common.hash.HashCode;
import com.google.common.hash.Hashing;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.function.Supplier;
import java.util.zip.Deflater;
import java.util.zip.DeflaterOutputStream;

/** A piece of a document that many answers share, and that is therefore hashed and compressed only once. */
public final class Fragment {
    private final byte[] bytes;
    private final Supplier<byte[]> deflated = Suppliers.memoize(this::deflate);
    private final Supplier<HashCode> hash;

    public Fragment(String text) {
        bytes = text.getBytes(UTF_8);
        hash = Suppliers.memoize(() -> Hashing.murmur3_128().hashBytes(bytes));
    }

    public HashCode hash() {
        return hash.get();
    }

    byte[] bytes() {
        return bytes;
    }

    /** Whole blocks that refer to nothing before them, and so can stand anywhere in a deflate stream. */
    byte[] deflated() {
        return deflated.get();
    }

    private byte[] deflate() {
        ByteArrayOutputStream blocks = new ByteArrayOutputStream();
        Deflater deflater = new Deflater(Deflater.BEST_SPEED, true);
        try {
            OutputStream stream = new DeflaterOutputStream(blocks, deflater, 8192, true);
            stream.write(bytes);
            stream.flush();
            return blocks.toByteArray();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } finally {
            deflater.end();
        }
    }
}
