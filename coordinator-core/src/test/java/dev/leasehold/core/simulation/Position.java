package dev.leasehold.core.simulation;

/** A checkpoint that says which lease wrote it, so that a stored one can be judged. */
record Position(long token, long offset) implements Comparable<Position> {
    static final Position NONE = new Position(0, 0);

    static Position parse(String text) {
        if (text == null) {
            return NONE;
        }
        int at = text.indexOf('@');
        return new Position(Long.parseLong(text, at + 1, text.length(), 10), Long.parseLong(text, 0, at, 10));
    }

    @Override
    public int compareTo(Position other) {
        return token != other.token ? Long.compare(token, other.token) : Long.compare(offset, other.offset);
    }

    @Override
    public String toString() {
        return offset + "@" + token;
    }
}
