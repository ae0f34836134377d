package dev.sallyport.audit;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sallyport.protocol.AuditEvent;
import dev.sallyport.protocol.CollectorApi;
import dev.sallyport.protocol.Page;
import dev.sallyport.protocol.WithheldTools;
import dev.sallyport.text.InvalidInputException;
import dev.sallyport.text.Json;
import java.io.IOException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/** Reads the audit from a collector. */
public final class CollectorClient implements AuditSource {
    private static final Duration TIMEOUT = Duration.ofSeconds(60);

    /** Gives the bearer token afresh for each request, or none where a client certificate stands in for it. */
    public interface Token {
        Optional<String> read() throws IOException;
    }

    private final URI collector;
    private final HttpClient client;
    private final Token token;

    public CollectorClient(URI collector, SSLContext tls, Token token) {
        this.collector = collector;
        this.client = HttpClient.newBuilder()
                .sslContext(tls)
                .version(HttpClient.Version.HTTP_1_1)
                .connectTimeout(Duration.ofSeconds(10))
                .build();
        this.token = token;
    }

    @Override
    public Page.Calls calls(@Nullable String namespace, @Nullable String sandbox, long after) throws IOException {
        return get(
                CollectorApi.CALLS + "?after=" + after + parameter("namespace", namespace)
                        + parameter("sandbox", sandbox),
                Page.Calls.class);
    }

    @Override
    public Page.Streams streams(@Nullable String namespace, @Nullable String sandbox, long after) throws IOException {
        return get(
                CollectorApi.STREAMS + "?after=" + after + parameter("namespace", namespace)
                        + parameter("sandbox", sandbox),
                Page.Streams.class);
    }

    @Override
    public Page.Entries entries(String namespace, UUID stream, long after, long until) throws IOException {
        return get(
                CollectorApi.STREAMS + "/" + stream + "/entries?after=" + after + "&until=" + until
                        + parameter("namespace", namespace),
                Page.Entries.class);
    }

    public AuditEvent.Requested wholeRequest(String namespace, String name) throws IOException {
        return get(
                CollectorApi.REQUESTS + "?" + parameter("namespace", namespace).substring(1) + parameter("name", name),
                AuditEvent.Requested.class);
    }

    public List<WithheldTools> withheldTools() throws IOException {
        return get(CollectorApi.WITHHELD, WithheldTools.All.class).items();
    }

    private static String parameter(String name, @Nullable String value) {
        return value == null ? "" : "&" + name + "=" + URLEncoder.encode(value, UTF_8);
    }

    private <T> T get(String path, Class<T> type) throws IOException {
        HttpRequest.Builder request =
                HttpRequest.newBuilder(collector.resolve(path)).timeout(TIMEOUT);
        token.read().ifPresent(bearer -> request.header("Authorization", "Bearer " + bearer));
        HttpResponse<byte[]> response = send(request.build());
        try {
            if (response.statusCode() != 200) {
                throw new IOException("the collector refused: "
                        + Json.read(response.body(), CollectorApi.Refusal.class).error());
            }
            return Json.read(response.body(), type);
        } catch (InvalidInputException e) {
            throw new IOException(
                    "the collector's answer (status " + response.statusCode()
                            + ") cannot be read; is it a later release? " + e.getMessage(),
                    e);
        }
    }

    private HttpResponse<byte[]> send(HttpRequest request) throws IOException {
        try {
            return client.send(request, HttpResponse.BodyHandlers.ofByteArray());
        } catch (IOException e) {
            throw new IOException("the collector does not answer: " + e, e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IOException("interrupted while waiting for the collector", e);
        }
    }
}
