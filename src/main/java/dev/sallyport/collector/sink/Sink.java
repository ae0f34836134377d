package dev.sallyport.collector.sink;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.databind.JsonNode;
import dev.sallyport.collector.store.Feed;
import dev.sallyport.net.Outside;
import dev.sallyport.text.Json;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpRequest;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** One receiver of the audit, as the chart describes it. */
public record Sink(
        String name,
        Format format,
        String url,
        @Nullable String header,
        @Nullable String secretName) {
    private static final int ENTRIES_AT_ONCE = 500;
    private static final Duration TIMEOUT = Duration.ofSeconds(20);
    private static final int MAX_ANSWER_BYTES = 1024 * 1024;

    public record All(List<Sink> sinks) {}

    public enum Format {
        @JsonProperty("OTLPLogs")
        OTLP_LOGS,
        @JsonProperty("OTLPTraces")
        OTLP_TRACES,
        @JsonProperty("OCSF")
        OCSF
    }

    /** Sends until it has caught up. The cursor moves only after a 2xx, so a failure loses nothing, and ingest never waits for it. */
    public void catchUp(Feed feed, String collector, Path secrets, Outside outside)
            throws IOException, InterruptedException {
        for (OptionalLong cursor = feed.claim(name, collector);
                cursor.isPresent();
                cursor = feed.claim(name, collector)) {
            List<Feed.Item> items = feed.after(cursor.getAsLong(), ENTRIES_AT_ONCE);
            if (items.isEmpty()) {
                return;
            }
            send(
                    switch (format) {
                        case OTLP_LOGS -> Otlp.logs(items);
                        case OTLP_TRACES -> Otlp.traces(items);
                        case OCSF ->
                            Json.array().addAll(items.stream().map(Ocsf::event).toList());
                    },
                    secrets,
                    outside);
            feed.advance(name, items.getLast().stored().position());
        }
    }

    private void send(JsonNode body, Path secrets, Outside outside) throws IOException, InterruptedException {
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(url))
                .header("Content-Type", "application/json")
                .POST(HttpRequest.BodyPublishers.ofByteArray(Json.bytes(body)));
        if (secretName != null) {
            try {
                request.header(
                        requireNonNullElse(header, "Authorization"),
                        Files.readString(secrets.resolve(name, "value")).strip());
            } catch (IllegalArgumentException e) {
                throw new IOException("Secret " + secretName + " holds no valid header value");
            }
        }
        int status = outside.fetch(request.build(), TIMEOUT, MAX_ANSWER_BYTES).statusCode();
        if (status / 100 != 2) {
            throw new IOException("sink " + name + " answered with status " + status);
        }
    }
}
