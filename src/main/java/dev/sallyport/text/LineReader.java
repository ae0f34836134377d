package dev.sallyport.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Optional;

/** Splits a stream at line feeds, and never holds more of a line than its limit. */
public final class LineReader {
    /** Thrown once the whole of an overlong line has been skipped, so reading can go on. */
    public static final class LineTooLongException extends IOException {
        private static final long serialVersionUID = 1L;

        LineTooLongException(int limit) {
            super("a line is longer than the limit of " + limit + " bytes");
        }
    }

    private final InputStream source;
    private final int limit;
    private final byte[] buffer = new byte[16 * 1024];
    private int start;
    private int end;

    public LineReader(InputStream source, int limit) {
        this.source = source;
        this.limit = limit;
    }

    /** The next line without its line feed, or empty at the end. The last line needs no line feed. */
    public Optional<byte[]> next() throws IOException {
        ByteArrayOutputStream line = new ByteArrayOutputStream(256);
        long length = 0;
        boolean complete = false;
        while (!complete && fill()) {
            int stop = start;
            while (stop < end && buffer[stop] != '\n') {
                stop++;
            }
            length += stop - start;
            if (length <= limit) {
                line.write(buffer, start, stop - start);
            }
            complete = stop < end;
            start = complete ? stop + 1 : stop;
        }
        if (length > limit) {
            throw new LineTooLongException(limit);
        }
        return complete || length > 0 ? Optional.of(line.toByteArray()) : Optional.empty();
    }

    /** For a log, where a line that is too long is replaced by word of that. */
    public Optional<String> nextForLog() throws IOException {
        try {
            return next().map(line -> new String(line, UTF_8));
        } catch (LineTooLongException e) {
            return Optional.of("[" + e.getMessage() + "]");
        }
    }

    private boolean fill() throws IOException {
        if (start == end) {
            start = 0;
            end = Math.max(source.read(buffer), 0);
        }
        return start < end;
    }
}
