package dev.sallyport.bench;

import java.util.Locale;

/** Prints the lines of {@code results.tsv}. */
public final class Results {
    private Results() {}

    /** A target is like {@code <= 2}, and bounds the ratio of the two figures. It may be empty. */
    public static void report(String measure, double figure, double baseline, String unit, String target) {
        System.out.printf(Locale.ROOT, "%s\t%.1f\t%.1f\t%s\t%s%n", measure, figure, baseline, unit, target);
    }
}
