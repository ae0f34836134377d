package dev.sallyport.audit;

import dev.sallyport.protocol.CollectorApi;
import dev.sallyport.text.InvalidInputException;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import javax.net.ssl.SSLContext;

/** The collector, reached over TLS with the pod's own token. */
public final class HttpsReceiver implements AuditReceiver {
    private static final Duration TIMEOUT = Duration.ofSeconds(10);

    private final URI ingest;
    private final Path tokenFile;
    private final HttpClient client;

    public HttpsReceiver(URI collector, SSLContext trust, Path tokenFile) {
        this.ingest = collector.resolve(CollectorApi.INGEST);
        this.tokenFile = tokenFile;
        this.client = HttpClient.newBuilder()
                .sslContext(trust)
                .version(HttpClient.Version.HTTP_1_1)
                .connectTimeout(Duration.ofSeconds(2))
                .build();
    }

    @Override
    public void store(byte[] lines) throws IOException, InterruptedException, InvalidInputException {
        HttpRequest request = HttpRequest.newBuilder(ingest)
                .timeout(TIMEOUT)
                // Read each time, since the kubelet renews it.
                .header("Authorization", "Bearer " + Files.readString(tokenFile).strip())
                .header("Content-Type", "application/jsonl")
                .POST(HttpRequest.BodyPublishers.ofByteArray(lines))
                .build();
        HttpResponse<String> response = client.send(request, HttpResponse.BodyHandlers.ofString());
        switch (response.statusCode()) {
            case 204 -> {}
            case 400, 413 -> throw new InvalidInputException(response.body());
            default -> throw new IOException("the collector answered " + response.statusCode() + " " + response.body());
        }
    }
}
