package dev.sallyport.text;

import java.util.List;
import java.util.stream.Collectors;

/** Input that is refused. Each problem names its field and the fix. */
public final class InvalidInputException extends Exception {
    private static final long serialVersionUID = 1L;
    private static final int PROBLEMS_IN_MESSAGE = 10;

    private final transient List<Problem> problems;

    public InvalidInputException(List<Problem> problems) {
        super(summary(problems));
        this.problems = List.copyOf(problems);
    }

    public InvalidInputException(String field, String message) {
        this(List.of(new Problem(field, message)));
    }

    public InvalidInputException(String message) {
        this("", message);
    }

    public List<Problem> problems() {
        return problems;
    }

    private static String summary(List<Problem> problems) {
        String shown = problems.stream()
                .limit(PROBLEMS_IN_MESSAGE)
                .map(Problem::toString)
                .collect(Collectors.joining("; "));
        int hidden = problems.size() - PROBLEMS_IN_MESSAGE;
        return hidden > 0 ? shown + "; and " + hidden + " more" : shown;
    }
}
