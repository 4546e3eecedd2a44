package dev.leasehold.zookeeper;

import dev.leasehold.core.model.LeaseholdException;
import dev.leasehold.core.store.GroupRef;
import dev.leasehold.core.store.Key;
import dev.leasehold.core.store.Op;
import dev.leasehold.core.store.Reply;
import dev.leasehold.core.store.Request;
import dev.leasehold.core.store.Stored;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.zookeeper.AddWatchMode;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.KeeperException.Code;
import org.apache.zookeeper.OpResult;
import org.apache.zookeeper.Watcher;
import org.apache.zookeeper.ZooKeeper;
import org.apache.zookeeper.data.ACL;
import org.apache.zookeeper.data.Stat;

/**
 * Turns requests into calls on one ZooKeeper handle, and their results into replies. It uses the raw handle because
 * Curator's transactions cannot read, and repeat writes whose outcome is unknown.
 */
final class Calls {
    /** A larger request would drop the connection, which would look like something to try again. */
    private static final int LARGEST_REQUEST = 1_000_000;

    private static final int OVERHEAD_PER_OP = 64;

    /** Takes a reply that has yet to be built, since decoding can fail. */
    interface Answer {
        void give(Supplier<Reply> reply);
    }

    private final ZooKeeper zooKeeper;
    private final Layout layout;
    private final List<ACL> acl;
    private final Watcher watcher;
    private final Reply.Lost lost;

    Calls(ZooKeeper zooKeeper, Layout layout, List<ACL> acl, Watcher watcher, Reply.Lost lost) {
        this.zooKeeper = zooKeeper;
        this.layout = layout;
        this.acl = acl;
        this.watcher = watcher;
        this.lost = lost;
    }

    void make(GroupRef group, Request request, Answer answer) {
        if (request instanceof Request.Write write) {
            write(group, write.ops(), answer);
        } else if (request instanceof Request.Read read) {
            read(group, read.keys(), answer);
        } else if (request instanceof Request.Watch watch) {
            watch(group, watch.key(), answer);
        } else if (request instanceof Request.WatchAll) {
            zooKeeper.addWatch(
                    layout.groups(),
                    watcher,
                    AddWatchMode.PERSISTENT_RECURSIVE,
                    (code, path, context) ->
                            answer.give(() -> isOk(code) ? new Reply.Written(0) : refusal(code, 0, path)),
                    null);
        } else if (request instanceof Request.Peek peek) {
            zooKeeper.exists(
                    layout.path(group, peek.key()),
                    null,
                    (code, path, context, stat) -> answer.give(
                            () -> isOk(code) ? new Reply.Version(stat.getVersion()) : refusal(code, 0, path)),
                    null);
        } else if (request instanceof Request.ListFolder list) {
            zooKeeper.getChildren(
                    layout.path(group, list.folder()),
                    list.watch() ? watcher : null,
                    (code, path, context, names) ->
                            answer.give(() -> isOk(code) ? listing(path, names) : refusal(code, 0, path)),
                    null);
        } else if (request instanceof Request.Join join) {
            join(group, join, answer);
        } else if (request instanceof Request.ListGroups) {
            zooKeeper.getChildren(
                    layout.groups(),
                    null,
                    (code, path, context, names) -> answer.give(() -> isOk(code) || isMissing(code)
                            ? new Reply.Names(
                                    isOk(code) ? names.stream().sorted().toList() : List.of())
                            : refusal(code, 0, path)),
                    null);
        } else {
            Scaffolding scaffolding = new Scaffolding(zooKeeper, layout, acl);
            Background.run(() -> answer.give(() ->
                    scaffolding.apply(group, request, e -> refusal(e.code().intValue(), 0, e.getPath()))));
        }
    }

    private void watch(GroupRef group, Key<?> key, Answer answer) {
        zooKeeper.getData(
                layout.path(group, key),
                watcher,
                (code, path, context, data, stat) -> answer.give(() -> isOk(code) || isMissing(code)
                        ? new Reply.Values(isOk(code) ? Map.of(key, stored(key, path, data, stat)) : Map.of())
                        : refusal(code, 0, path)),
                null);
    }

    private void read(GroupRef group, List<? extends Key<?>> keys, Answer answer) {
        List<org.apache.zookeeper.Op> reads = new ArrayList<>(keys.size());
        keys.forEach(key -> reads.add(org.apache.zookeeper.Op.getData(layout.path(group, key))));
        multi(reads, answer, results -> {
            Map<Key<?>, Stored<?>> found = new HashMap<>(2 * keys.size());
            for (int i = 0; i < keys.size(); i++) {
                String path = reads.get(i).getPath();
                if (results.get(i) instanceof OpResult.GetDataResult data) {
                    found.put(keys.get(i), stored(keys.get(i), path, data.getData(), data.getStat()));
                } else if (results.get(i) instanceof OpResult.ErrorResult error && !isMissing(error.getErr())) {
                    return refusal(error.getErr(), i, path);
                }
            }
            return new Reply.Values(found);
        });
    }

    private void join(GroupRef group, Request.Join join, Answer answer) {
        String prefix = layout.memberPrefix(group, join.leaseMillis(), join.nonce());
        List<org.apache.zookeeper.Op> steps = List.of(
                org.apache.zookeeper.Op.check(layout.path(group, Key.HEADER), join.headerVersion()),
                org.apache.zookeeper.Op.create(
                        prefix, Encoder.encode(join.state()), acl, CreateMode.PERSISTENT_SEQUENTIAL),
                org.apache.zookeeper.Op.setData(layout.path(group, Key.Folder.MEMBERS), new byte[0], Op.ANY_VERSION));
        multi(
                steps,
                answer,
                results -> results.get(1) instanceof OpResult.CreateResult created
                                && results.get(2) instanceof OpResult.SetDataResult folder
                        ? new Reply.Joined(
                                Layout.incarnation(created.getPath().substring(prefix.lastIndexOf('/') + 1)),
                                folder.getStat().getNumChildren() - 1)
                        : outcome(steps, results));
    }

    private void write(GroupRef group, List<Op> ops, Answer answer) {
        List<org.apache.zookeeper.Op> steps = new ArrayList<>(ops.size());
        List<org.apache.zookeeper.Op> skips = new ArrayList<>();
        long bytes = 0;
        for (Op op : ops) {
            String path = layout.path(group, op.key());
            byte[] data = {};
            if (op instanceof Op.Update<?> update) {
                data = Encoder.encode(update.value());
                steps.add(org.apache.zookeeper.Op.setData(path, data, update.version()));
                if (update.version() + 1 == Op.ANY_VERSION) {
                    // After 2^32 writes a node would rest at the version that matches anything, and fence nobody.
                    skips.add(org.apache.zookeeper.Op.setData(path, data, Op.ANY_VERSION));
                }
            } else if (op instanceof Op.Create<?> create) {
                data = Encoder.encode(create.value());
                steps.add(org.apache.zookeeper.Op.create(path, data, acl, CreateMode.PERSISTENT));
            } else if (op instanceof Op.Delete delete) {
                steps.add(org.apache.zookeeper.Op.delete(path, delete.version()));
            } else {
                steps.add(org.apache.zookeeper.Op.check(path, ((Op.Check) op).version()));
            }
            bytes += OVERHEAD_PER_OP + path.length() + data.length;
        }
        steps.addAll(skips);
        if (bytes > LARGEST_REQUEST) {
            String message = "the change would take " + bytes + " bytes, and ZooKeeper accepts 1 MB at a time";
            answer.give(() -> new Reply.Failed(new LeaseholdException(LeaseholdException.Kind.CONFLICT, message)));
        } else {
            multi(steps, answer, results -> outcome(steps, results));
        }
    }

    private void multi(List<org.apache.zookeeper.Op> steps, Answer answer, Function<List<OpResult>, Reply> reader) {
        zooKeeper.multi(
                steps,
                (code, path, context, results) -> answer.give(
                        () -> results == null ? refusal(code, 0, steps.get(0).getPath()) : reader.apply(results)),
                null);
    }

    /** In a failed transaction, the steps before the culprit say OK. */
    private Reply outcome(List<org.apache.zookeeper.Op> steps, List<OpResult> results) {
        long atMillis = 0;
        for (int i = 0; i < results.size(); i++) {
            if (results.get(i) instanceof OpResult.ErrorResult error && !isOk(error.getErr())) {
                return refusal(error.getErr(), i, steps.get(i).getPath());
            } else if (results.get(i) instanceof OpResult.SetDataResult set) {
                atMillis = set.getStat().getMtime();
            }
        }
        return new Reply.Written(atMillis);
    }

    private Reply refusal(int code, int index, String path) {
        return switch (Code.get(code)) {
            case NONODE -> new Reply.Rejected(index, Reply.Rejected.Why.MISSING);
            case NODEEXISTS -> new Reply.Rejected(index, Reply.Rejected.Why.EXISTS);
            case BADVERSION -> new Reply.Rejected(index, Reply.Rejected.Why.CHANGED);
            case NOTEMPTY -> new Reply.Rejected(index, Reply.Rejected.Why.NOT_EMPTY);
            case NOAUTH, AUTHFAILED, INVALIDACL, SESSIONCLOSEDREQUIRESASLAUTH ->
                new Reply.Failed(new LeaseholdException(
                        LeaseholdException.Kind.DENIED,
                        "ZooKeeper denied access to " + path + "; check the credentials"));
            case QUOTAEXCEEDED, BADARGUMENTS, MARSHALLINGERROR, UNIMPLEMENTED, NOCHILDRENFOREPHEMERALS ->
                new Reply.Failed(new LeaseholdException(
                        LeaseholdException.Kind.CONFLICT,
                        "ZooKeeper refused a request for " + path + ": " + Code.get(code)));
            default -> lost;
        };
    }

    private static Reply listing(String path, List<String> names) {
        try {
            return new Reply.Listing(
                    names.stream().map(Layout::incarnation).sorted().toList());
        } catch (IllegalArgumentException e) {
            throw new LeaseholdException(
                    LeaseholdException.Kind.UNREADABLE,
                    "ZooKeeper node " + path + " has a child that Leasehold did not create",
                    e);
        }
    }

    private static Stored<?> stored(Key<?> key, String path, byte[] data, Stat stat) {
        return new Stored<>(Decoder.decode(key, path, data), stat.getVersion(), stat.getMtime());
    }

    private static boolean isOk(int code) {
        return code == Code.OK.intValue();
    }

    private static boolean isMissing(int code) {
        return code == Code.NONODE.intValue();
    }
}
