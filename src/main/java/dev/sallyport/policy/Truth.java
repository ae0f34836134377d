package dev.sallyport.policy;

/** Whether a condition holds. Doubt counts against the caller, so it must not be rounded off early. */
enum Truth {
    NO,
    DOUBTFUL,
    YES;

    static Truth of(boolean holds) {
        return holds ? YES : NO;
    }

    Truth and(Truth other) {
        return compareTo(other) <= 0 ? this : other;
    }

    Truth or(Truth other) {
        return compareTo(other) >= 0 ? this : other;
    }

    Truth orDoubt(boolean mayHold) {
        return mayHold ? or(DOUBTFUL) : this;
    }

    Truth not() {
        return switch (this) {
            case NO -> YES;
            case DOUBTFUL -> DOUBTFUL;
            case YES -> NO;
        };
    }
}
