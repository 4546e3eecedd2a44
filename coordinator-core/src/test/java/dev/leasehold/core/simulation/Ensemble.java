package dev.leasehold.core.simulation;

import dev.leasehold.core.model.Incarnation;
import dev.leasehold.core.store.GroupRef;
import dev.leasehold.core.store.Key;
import dev.leasehold.core.store.Reply;
import dev.leasehold.core.store.Request;
import dev.leasehold.core.store.Stored;
import java.util.List;
import java.util.function.Consumer;

/** The model store: a leader that orders all writes, and a follower that may fall behind. */
final class Ensemble {
    static final GroupRef GROUP = new GroupRef("orders", 1);

    final Server leader = new Server();
    final Server follower = new Server();

    /** Whether every connection is refused. */
    boolean down;

    long wallClockErrorMillis;

    private final Timeline time;
    private final Consumer<Request.Write> onCommit;

    Ensemble(Timeline time, Consumer<Request.Write> onCommit) {
        this.time = time;
        this.onCommit = onCommit;
    }

    static boolean isWrite(Request request) {
        return !(request instanceof Request.Read
                || request instanceof Request.Watch
                || request instanceof Request.Peek
                || request instanceof Request.ListFolder);
    }

    Reply commit(Request request) {
        long wallMillis = time.now() / 1_000_000 + wallClockErrorMillis;
        Reply reply = leader.apply(request, wallMillis);
        if (!(reply instanceof Reply.Rejected)) {
            follower.replicate(request, wallMillis);
            if (request instanceof Request.Write write) {
                onCommit.accept(write);
            }
        }
        return reply;
    }

    <V> Stored<V> get(Key<V> key) {
        return ((Reply.Values) leader.apply(new Request.Read(List.of(key)), 0)).get(key);
    }

    List<Incarnation> list(Key.Folder folder) {
        return ((Reply.Listing) leader.apply(new Request.ListFolder(folder, false), 0)).incarnations();
    }
}
