package dev.sallyport.text;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Function;

/** Gathers an input's faults, so that its author sees all of them at once. */
public final class Problems {
    private final List<Problem> found = new ArrayList<>();

    public void add(String field, String message) {
        found.add(new Problem(field, message));
    }

    /** A step that may refuse its input. */
    public interface Check {
        void run() throws InvalidInputException;
    }

    public void check(String field, Check check) {
        try {
            check.run();
        } catch (InvalidInputException e) {
            add(field, String.valueOf(e.getMessage()));
        }
    }

    /** Visits each item with its field path, such as {@code spec.rules[2]}. */
    public static <T> void each(String field, List<T> items, BiConsumer<String, T> visitor) {
        for (int index = 0; index < items.size(); index++) {
            visitor.accept(field + "[" + index + "]", items.get(index));
        }
    }

    public <T> void requireUniqueNames(String field, List<T> items, Function<T, String> name) {
        Set<String> seen = new HashSet<>();
        each(field, items, (at, item) -> {
            if (!seen.add(name.apply(item))) {
                add(at + ".name", "'" + name.apply(item) + "' is listed twice; keep one, or rename the other");
            }
        });
    }

    public void throwIfAny() throws InvalidInputException {
        if (!found.isEmpty()) {
            throw new InvalidInputException(found);
        }
    }
}
