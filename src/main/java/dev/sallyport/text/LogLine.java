package dev.sallyport.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.Instant;
import java.time.temporal.ChronoUnit;

/** One line of a structured log, with the keys that Quarkus gives the operator's and the collector's. */
public record LogLine(Instant timestamp, String level, String message) {
    public static String of(String level, String message) {
        return Json.text(new LogLine(Instant.now().truncatedTo(ChronoUnit.MILLIS), level, message));
    }

    /** The JVM and the shell write plain lines into the same log, and those come back as they are. */
    public static String messageIn(String line) {
        try {
            return Json.read(line.getBytes(UTF_8), LogLine.class).message();
        } catch (InvalidInputException e) {
            return line;
        }
    }
}
