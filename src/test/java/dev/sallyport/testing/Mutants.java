package dev.sallyport.testing;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;

/** Inputs for fuzzing: well-formed samples, damaged in a few places. {@code -Djqwik.tries.default} makes a run longer. */
public final class Mutants {
    private record Edit(int kind, int at, int length, int value) {}

    private Mutants() {}

    /** {@code tokens} are what the format gives a meaning to. A character of a sample stands for one byte. */
    public static Arbitrary<byte[]> bytes(List<String> samples, String... tokens) {
        return texts(samples, tokens).map(text -> text.getBytes(ISO_8859_1));
    }

    public static Arbitrary<String> texts(List<String> samples, String... tokens) {
        Arbitrary<Edit> edit = Arbitraries.randomValue(random ->
                new Edit(random.nextInt(6), random.nextInt(1 << 20), random.nextInt(8), random.nextInt(1 << 16)));
        return Combinators.combine(Arbitraries.of(samples), edit.list().ofMaxSize(5))
                .as((sample, edits) -> {
                    StringBuilder text = new StringBuilder(sample);
                    edits.forEach(each -> apply(each, text, tokens));
                    return text.toString();
                });
    }

    private static void apply(Edit edit, StringBuilder text, String[] tokens) {
        int from = edit.at() % (text.length() + 1);
        int to = Math.min(from + edit.length(), text.length());
        switch (edit.kind()) {
            case 0 -> text.delete(from, to);
            case 1 -> text.replace(from, Math.min(from + 1, text.length()), Character.toString(edit.value() % 256));
            case 2 -> text.insert(from, text.substring(from, to));
            case 3 -> text.replace(from, to, tokens[edit.value() % tokens.length]);
            default -> text.insert(from, tokens[edit.value() % tokens.length]);
        }
    }
}
