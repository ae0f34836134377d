package dev.sallyport.testing;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.Map;

/** A server process that a test started. Its first line of output says where it listens. */
public final class Background implements AutoCloseable {
    private final Process process;
    private final String firstLine;

    public Background(Map<String, String> environment, String... command) throws IOException {
        ProcessBuilder builder = new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.DISCARD);
        builder.environment().putAll(environment);
        process = builder.start();
        firstLine = requireNonNull(process.inputReader().readLine(), "it ended without a word");
    }

    public String firstLine() {
        return firstLine;
    }

    @Override
    public void close() {
        process.destroy();
    }
}
