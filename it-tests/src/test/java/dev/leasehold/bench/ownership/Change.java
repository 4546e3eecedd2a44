package dev.leasehold.bench.ownership;

/**
 * What one change of membership cost.
 *
 * @param millis from the change until every partition had a live owner and shares differed by at most one
 * @param moves how often work on a partition was started, also by the owner that had just stopped it
 * @param minimum the fewest moves that reach a fair spread from the one before the change
 * @param overlaps how often a partition was taken before its owner had been told to stop
 * @param losses how often a member that had not crashed lost a partition unplanned
 * @param medianGapMillis how long the median moved partition had no owner
 */
public record Change(
        double millis,
        int moves,
        int minimum,
        int overlaps,
        int losses,
        double medianGapMillis,
        double worstGapMillis) {

    public static final Change NONE = new Change(0, 0, 0, 0, 0, 0, 0);

    /** This change and then another, as one. Of the two median gaps it keeps the longer. */
    public Change then(Change next) {
        return new Change(
                millis + next.millis,
                moves + next.moves,
                minimum + next.minimum,
                overlaps + next.overlaps,
                losses + next.losses,
                Math.max(medianGapMillis, next.medianGapMillis),
                Math.max(worstGapMillis, next.worstGapMillis));
    }
}
