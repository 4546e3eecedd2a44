package dev.leasehold.cli;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The process's standard output. It keeps the failure that a {@code PrintWriter} on top of it would swallow. */
final class StandardOutput extends FileOutputStream {
    private volatile @Nullable IOException failure;

    StandardOutput() {
        super(FileDescriptor.out);
    }

    @Override
    public void write(byte[] bytes, int from, int length) throws IOException {
        try {
            super.write(bytes, from, length);
        } catch (IOException e) {
            failure = e;
            throw e;
        }
    }

    /** Why output was lost, as on a full disk. A pipe whose reader has had enough loses nothing. */
    Optional<String> loss() {
        return Optional.ofNullable(failure).filter(any -> isFile()).map(IOException::getMessage);
    }

    /** Not by the failure's message, which is in the user's language. */
    private boolean isFile() {
        try {
            return getChannel().position() >= 0;
        } catch (IOException cannotSeek) {
            return false;
        }
    }
}
