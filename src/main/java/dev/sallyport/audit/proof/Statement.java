package dev.sallyport.audit.proof;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.sallyport.text.Sha256;
import java.time.Instant;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** What the collector's key vouches for. Its type is part of what is signed, so none can pass for another. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "type")
@JsonSubTypes({
    @JsonSubTypes.Type(value = Statement.Checkpoint.class, name = "checkpoint"),
    @JsonSubTypes.Type(value = Statement.Pruning.class, name = "pruning"),
    @JsonSubTypes.Type(value = Statement.Manifest.class, name = "manifest")
})
public sealed interface Statement {
    /** The heads of all streams up to a position. A namespace goes by the hash of its name, so that a team's export names no other. */
    record Checkpoint(long number, Instant time, long position, Map<String, Tally> namespaces) implements Statement {
        public static String keyOf(String namespace) {
            return Sha256.hex(namespace.getBytes(UTF_8));
        }
    }

    /**
     * One namespace's streams.
     *
     * @param brokenAt the first checkpoint at which the store no longer matched the one before it. It is never cleared
     */
    record Tally(long streams, String digest, @Nullable Long brokenAt) {}

    /** Retention removed all the entries of this stream. */
    record Pruning(UUID stream, long entries, String headHash, Instant lastEntry, Instant time) implements Statement {}

    /** Ends an export. {@code digest} covers every line before it. */
    record Manifest(long lines, String digest) implements Statement {}
}
