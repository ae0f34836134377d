package dev.sallyport.audit;

import dev.sallyport.protocol.Page;
import dev.sallyport.protocol.StreamState;
import dev.sallyport.protocol.StreamSummary;
import java.io.IOException;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** A stored audit, to read: the collector's, or that of a local run. An absent namespace means all of them. */
public interface AuditSource {
    Page.Calls calls(@Nullable String namespace, @Nullable String sandbox, long after) throws IOException;

    Page.Streams streams(@Nullable String namespace, @Nullable String sandbox, long after) throws IOException;

    /** A stream's entries after this sequence number, up to and including {@code until}. */
    Page.Entries entries(String namespace, UUID stream, long after, long until) throws IOException;

    /** Fetches the page that starts after a cursor. */
    interface Pages<T> {
        Page<T> after(long cursor) throws IOException;
    }

    /** Takes one item of a listing. */
    interface Visitor<T> {
        void visit(T item) throws IOException;
    }

    static <T> void readAll(Pages<T> pages, Visitor<T> visitor) throws IOException {
        for (Long cursor = 0L; cursor != null; ) {
            Page<T> page = pages.after(cursor);
            for (T item : page.items()) {
                visitor.visit(item);
            }
            cursor = page.next();
        }
    }

    /** An open stream grows while it is read, so it is read up to the head in its summary. */
    default void readEntries(StreamSummary stream, Visitor<String> visitor) throws IOException {
        long until = stream.state() == StreamState.SEALED ? Long.MAX_VALUE : stream.headSequence();
        readAll(after -> entries(stream.namespace(), stream.id(), after, until), visitor);
    }
}
