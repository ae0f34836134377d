package dev.sallyport.collector;

import dev.sallyport.collector.approval.Approval;
import dev.sallyport.collector.approval.ApprovalDesk;
import dev.sallyport.collector.approval.RequestView;
import dev.sallyport.collector.store.Sender;
import dev.sallyport.protocol.ApprovalSync;
import dev.sallyport.protocol.AuditEvent;
import dev.sallyport.protocol.CollectorApi;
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

/** The collector's part in approvals. Verdicts never come through here: they are written in Kubernetes, under its checks. */
@Path("/")
@Produces(MediaType.APPLICATION_JSON)
@EndpointDisabled(name = "sallyport.role", stringValue = "operator", disableIfMissing = true)
public class ApprovalEndpoints {
    private final Senders senders;
    private final Readers readers;
    private final Provider<ApprovalDesk> desk;

    @Inject
    ApprovalEndpoints(Senders senders, Readers readers, Provider<ApprovalDesk> desk) {
        this.senders = senders;
        this.readers = readers;
        this.desk = desk;
    }

    @POST
    @Path(CollectorApi.APPROVAL_SYNC)
    public byte[] sync(HttpServerRequest request, InputStream body) throws IOException, InvalidInputException {
        Sender sender = senders.identify(request.getHeader("Authorization"));
        return Json.bytes(
                desk.get().sync(sender, Json.read(body.readNBytes(CollectorApi.MAX_BATCH_BYTES), ApprovalSync.class)));
    }

    /** For whoever may see the ToolApproval, which need not be an auditor. */
    @GET
    @Path(CollectorApi.REQUESTS)
    public byte[] wholeRequest(HttpServerRequest request) throws IOException, InvalidInputException {
        Query query = new Query(request.params(), "namespace", "name");
        String namespace = query.requiredName("namespace");
        readers.require(request, Readers.Right.APPROVALS, namespace);
        Approval approval = desk.get()
                .store()
                .find(namespace, query.requiredName("name"))
                .orElseThrow(() -> new ApiException(404, "there is no such ToolApproval"));
        return Json.bytes(RequestView.whole(
                        desk.get().audit(),
                        namespace,
                        UUID.fromString(approval.request().stream()),
                        approval.request().sequence())
                .<AuditEvent>map(whole -> whole)
                .orElseThrow(() -> new ApiException(404, "the audit does not hold this request")));
    }

    @POST
    @Path("/admission/names")
    public byte[] stampNames(InputStream body) throws IOException, InvalidInputException {
        return Json.bytes(NameStamps.review(
                Json.parse(body.readNBytes(CollectorApi.MAX_BATCH_BYTES)).path("request")));
    }
}
