package dev.leasehold.source.postgres;

import com.google.common.collect.Comparators;
import dev.leasehold.source.Layout;
import dev.leasehold.source.SourceException;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Seals a generation. Every transaction that appends holds the stream's advisory lock in shared mode, so taking it
 * exclusively outwaits them all. New appends queue behind that request, so it is withdrawn soon and made again later,
 * with more patience each time.
 */
final class OutboxSeal {
    private static final Logger LOG = LoggerFactory.getLogger(OutboxSeal.class);
    private static final Duration FIRST_WAIT = Duration.ofMillis(50);
    private static final Duration LONGEST_WAIT = Duration.ofSeconds(2);
    private static final Duration GIVE_UP_AFTER = Duration.ofMinutes(1);

    /** The lock timed out, or PostgreSQL chose this transaction to end a deadlock. */
    private static final Set<String> NOT_LOCKED = Set.of("55P03", "40P01");

    /** Sent and committed as one, so that a client that dies or freezes midway cannot keep producers out. */
    private static final String SEAL = """
            select set_config('lock_timeout', ?, true);
            select pg_advisory_xact_lock(1818583411, hashtext(?));
            with resized as (
                update leasehold_streams set first_partition = first_partition + partitions, partitions = ?
                 where name = ? and id = ? and first_partition + partitions = ? returning *)
            insert into leasehold_partitions (stream, partition, generation)
            select stream, generate_series(first_partition, first_partition + partitions - 1), first_partition
              from resized""";

    private final Database database;

    OutboxSeal(Database database) {
        this.database = database;
    }

    boolean advanceTo(Layout resized) {
        long deadline = System.nanoTime() + GIVE_UP_AFTER.toNanos();
        for (Duration wait = FIRST_WAIT; ; wait = Comparators.min(wait.multipliedBy(2), LONGEST_WAIT)) {
            Optional<Boolean> done = attempt(resized, wait);
            if (done.isPresent()) {
                return done.get();
            }
            String obstacle = "transactions that appended to stream \"" + database.stream
                    + "\" are still open, in the backends with process ids " + holders();
            if (System.nanoTime() - deadline > 0) {
                throw new SourceException(obstacle + "; nothing was changed. Resize again once they have ended");
            }
            if (wait.toSeconds() > 0) {
                LOG.warn("Waiting to resize: {}", obstacle);
            }
            try {
                Thread.sleep(2 * wait.toMillis());
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new SourceException("interrupted while " + obstacle + "; nothing was changed", e, false);
            }
        }
    }

    /** Empty if the lock was not to be had. */
    private Optional<Boolean> attempt(Layout resized, Duration wait) {
        return database.use(connection -> {
            try (PreparedStatement statement = connection.prepareStatement(SEAL)) {
                statement.setString(1, String.valueOf(wait.toMillis()));
                statement.setString(2, database.stream);
                statement.setInt(3, resized.current().size());
                statement.setString(4, database.stream);
                statement.setString(5, resized.streamId());
                statement.setInt(6, resized.current().firstPartition());
                statement.execute();
                statement.getMoreResults();
                statement.getMoreResults();
                return Optional.of(statement.getUpdateCount() > 0);
            } catch (SQLException e) {
                if (NOT_LOCKED.contains(String.valueOf(e.getSQLState()))) {
                    return Optional.empty();
                }
                throw e;
            }
        });
    }

    /** The longest running first. */
    private List<Integer> holders() {
        return database.query("""
                select pid from pg_locks join pg_stat_activity using (pid)
                 where locktype = 'advisory' and granted and datname = current_database()
                   and (classid, objid, objsubid) = (1818583411::oid, hashtext(?)::oid, 2)
                 order by xact_start limit 5""", row -> row.getInt(1), database.stream);
    }
}
