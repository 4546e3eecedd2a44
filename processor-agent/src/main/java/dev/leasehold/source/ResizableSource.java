package dev.leasehold.source;

/** A source that can seal partitions against writers. Its readers report that through {@link Seals}. */
public interface ResizableSource extends Source {
    /**
     * Seals the current generation and opens the next, atomically. Once anyone can see the new layout, no event can be
     * added to the sealed partitions.
     *
     * @param resized the present layout plus one generation
     * @return false, having changed nothing, if the stream is no longer as that assumes
     */
    boolean advanceTo(Layout resized);

    @Override
    default Layout planResize(int partitions) {
        return resized(layout(), partitions);
    }

    @Override
    default Layout resize(int partitions) {
        while (true) {
            Layout before = layout();
            Layout after = resized(before, partitions);
            if (after.equals(before) || advanceTo(after)) {
                return after;
            }
        }
    }

    private Layout resized(Layout layout, int partitions) {
        Streams.checkPartitions(partitions);
        if (layout.current().size() == partitions) {
            return layout;
        }
        Generation next = new Generation(layout.current().end(), partitions);
        if (next.end() > Streams.MAX_PARTITIONS) {
            throw new SourceException("stream \"" + stream() + "\" has used " + next.firstPartition() + " of its "
                    + Streams.MAX_PARTITIONS + " partition numbers, and a resize takes new ones; choose "
                    + (Streams.MAX_PARTITIONS - next.firstPartition()) + " partitions at most, or create a new stream");
        }
        return layout.plus(next);
    }
}
