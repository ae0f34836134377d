package dev.sallyport.text;

/** One fault in an input. {@code field} is a path such as {@code spec.rules[0].name}, or empty for the whole. */
public record Problem(String field, String message) {
    @Override
    public String toString() {
        return field.isEmpty() ? message : field + ": " + message;
    }
}
