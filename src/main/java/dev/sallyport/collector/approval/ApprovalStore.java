package dev.sallyport.collector.approval;

import dev.sallyport.spec.ApprovalPhase;
import dev.sallyport.spec.ApprovalSpec;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Where requests for approval are kept: in Kubernetes, or in a local run's folder. */
public interface ApprovalStore {
    /** Empty too if it is malformed. */
    Optional<Approval> find(String namespace, String name) throws IOException;

    /** An absent namespace means all of them. */
    List<Approval> list(@Nullable String namespace) throws IOException;

    /** Does nothing if it exists. */
    void create(String namespace, String name, ApprovalSpec.Request request) throws IOException;

    void setPhase(Approval approval, ApprovalPhase phase) throws IOException;

    void delete(Approval approval) throws IOException;

    /** The name under which {@link #decide} and {@link #revoke} act. */
    String user() throws IOException;

    /** Fails if there is a verdict already. */
    void decide(Approval approval, ApprovalSpec.Verdict verdict) throws IOException;

    void revoke(Approval approval) throws IOException;
}
