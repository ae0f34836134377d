package dev.sallyport.cli.ironcurtain;

import org.jspecify.annotations.Nullable;

/**
 * One of IronCurtain's conditions, which cannot always be said exactly. {@code narrow} holds only where it does, and is
 * used to allow or to except; {@code wide} holds wherever it does, and is used to stop. An absent one never holds.
 */
record Bounds(@Nullable Terms narrow, @Nullable Terms wide) {
    static final Bounds ALWAYS = exactly(Terms.ALWAYS);
    static final Bounds NEVER = new Bounds(null, null);
    static final Bounds UNKNOWN = new Bounds(null, Terms.ALWAYS);

    static Bounds exactly(Terms terms) {
        return new Bounds(terms, terms);
    }

    Bounds and(Bounds other) {
        return new Bounds(both(narrow, other.narrow), both(wide, other.wide));
    }

    private static @Nullable Terms both(@Nullable Terms one, @Nullable Terms other) {
        return one == null || other == null ? null : one.and(other);
    }
}
