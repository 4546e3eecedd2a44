package dev.leasehold.it.events;

import dev.leasehold.source.Source;
import dev.leasehold.source.memory.InMemorySource;

class InMemorySourceTest extends SourceContract {
    private final InMemorySource memory = new InMemorySource(stream);

    @Override
    Source open() {
        return memory;
    }

    @Override
    void expire(int partition, long offset) {
        memory.expire(partition, offset);
    }

    @Override
    void deleteStream() {
        memory.delete();
    }
}
