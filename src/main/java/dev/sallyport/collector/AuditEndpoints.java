package dev.sallyport.collector;

import dev.sallyport.collector.store.AuditDatabase;
import dev.sallyport.collector.store.Sender;
import dev.sallyport.protocol.CollectorApi;
import dev.sallyport.protocol.WithheldTools;
import dev.sallyport.text.InvalidInputException;
import dev.sallyport.text.Json;
import io.quarkus.resteasy.reactive.server.EndpointDisabled;
import io.vertx.core.http.HttpServerRequest;
import jakarta.inject.Inject;
import jakarta.inject.Provider;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;
import java.io.IOException;
import java.io.InputStream;
import java.util.UUID;
import org.jboss.resteasy.reactive.RestPath;

/** The collector's HTTP API. It can add to the audit and read it; nothing here changes or removes an entry. */
@Path("/")
@Produces(MediaType.APPLICATION_JSON)
@EndpointDisabled(name = "sallyport.role", stringValue = "operator", disableIfMissing = true)
public class AuditEndpoints {
    private final Senders senders;
    private final Readers readers;
    private final Provider<AuditDatabase> database;

    @Inject
    AuditEndpoints(Senders senders, Readers readers, Provider<AuditDatabase> database) {
        this.senders = senders;
        this.readers = readers;
        this.database = database;
    }

    @POST
    @Path(CollectorApi.INGEST)
    public void ingest(HttpServerRequest request, InputStream body) throws IOException, InvalidInputException {
        Sender sender = senders.identify(request.getHeader("Authorization"));
        byte[] batch = body.readNBytes(CollectorApi.MAX_BATCH_BYTES + 1);
        if (batch.length > CollectorApi.MAX_BATCH_BYTES) {
            throw new ApiException(413, "a batch may have at most " + CollectorApi.MAX_BATCH_BYTES + " bytes");
        }
        database.get().writer().ingest(sender, batch);
    }

    @GET
    @Path(CollectorApi.CALLS)
    public byte[] calls(HttpServerRequest request) throws IOException, InvalidInputException {
        Query query = new Query(request.params(), "namespace", "sandbox", "after");
        readers.require(request, Readers.Right.ENTRIES, query.name("namespace"));
        return Json.bytes(database.get()
                .reader()
                .calls(query.name("namespace"), query.name("sandbox"), query.number("after", 0)));
    }

    @GET
    @Path(CollectorApi.STREAMS)
    public byte[] streams(HttpServerRequest request) throws IOException, InvalidInputException {
        Query query = new Query(request.params(), "namespace", "sandbox", "after");
        readers.require(request, Readers.Right.STREAMS, query.name("namespace"));
        return Json.bytes(database.get()
                .reader()
                .streams(query.name("namespace"), query.name("sandbox"), query.number("after", 0)));
    }

    @GET
    @Path(CollectorApi.STREAMS + "/{stream}/entries")
    public byte[] entries(HttpServerRequest request, @RestPath UUID stream) throws IOException, InvalidInputException {
        Query query = new Query(request.params(), "namespace", "after", "until");
        String namespace = query.requiredName("namespace");
        readers.require(request, Readers.Right.ENTRIES, namespace);
        return Json.bytes(database.get()
                .reader()
                .entries(namespace, stream, query.number("after", 0), query.number("until", Long.MAX_VALUE)));
    }

    @GET
    @Path(CollectorApi.WITHHELD)
    public byte[] withheldTools(HttpServerRequest request) throws IOException {
        readers.require(request, Readers.Right.STREAMS, null);
        return Json.bytes(new WithheldTools.All(database.get().reader().withheldTools()));
    }
}
