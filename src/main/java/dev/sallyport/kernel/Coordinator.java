package dev.sallyport.kernel;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sallyport.kernel.approval.Escalations;
import dev.sallyport.kernel.approval.Question;
import dev.sallyport.mcp.Caller;
import dev.sallyport.mcp.Refusal;
import dev.sallyport.mcp.Reply;
import dev.sallyport.mcp.ToolCall;
import dev.sallyport.mcp.ToolService;
import dev.sallyport.policy.BoundPolicy;
import dev.sallyport.policy.Judgement;
import dev.sallyport.policy.NormalisedCall;
import dev.sallyport.protocol.CallStoppedException;
import dev.sallyport.protocol.Cause;
import dev.sallyport.protocol.Decision;
import dev.sallyport.protocol.Outcome;
import dev.sallyport.text.Json;
import java.io.IOException;
import java.util.List;

/** The pipeline that every call passes through, and the owner of the audit log. Calls run concurrently. */
final class Coordinator implements ToolService {
    private final ToolCatalog catalog;
    private final CircuitBreaker breaker;
    private final Escalations escalations;
    private final CallAudit.Ledger ledger;
    private final KernelLog log;
    private volatile BoundPolicy currentPolicy;

    Coordinator(
            ToolCatalog catalog,
            BoundPolicy policy,
            CircuitBreaker breaker,
            Escalations escalations,
            CallAudit.Ledger ledger,
            KernelLog log) {
        this.catalog = catalog;
        this.currentPolicy = policy;
        this.breaker = breaker;
        this.escalations = escalations;
        this.ledger = ledger;
        this.log = log;
    }

    BoundPolicy policy() {
        return currentPolicy;
    }

    void usePolicy(BoundPolicy policy) {
        currentPolicy = policy;
    }

    @Override
    public Reply callTool(ToolCall request, Caller caller) {
        BoundPolicy policy = currentPolicy;
        CallAudit audit = new CallAudit(ledger, policy.digest(), request.name(), request.arguments());
        CallResult result;
        try {
            result = mediate(request, caller, policy, audit);
        } catch (CallStoppedException stopped) {
            result = CallResult.stopped(stopped, ledger.redactor());
        } catch (InterruptedException | RuntimeException | StackOverflowError | OutOfMemoryError e) {
            log.accept("A call failed inside the kernel: " + e);
            Cause cause = audit.mayHaveRun() ? Cause.KERNEL_ERROR : Cause.INTERNAL_ERROR;
            result = CallResult.stopped(
                    new CallStoppedException(cause, "The kernel failed on this call."), ledger.redactor());
        }
        return conclude(audit, result);
    }

    private CallResult mediate(ToolCall request, Caller caller, BoundPolicy policy, CallAudit audit)
            throws CallStoppedException, InterruptedException {
        Tool tool = audit.found(catalog.find(request.name()));
        NormalisedCall call = tool.read(request.arguments(), policy);
        Judgement judgement = audit.judged(call, policy.evaluate(call));
        CallAudit.Grant grant = enforce(judgement, tool, call, caller, audit);
        if (judgement.decision() instanceof Decision.Escalate
                || !currentPolicy.digest().equals(policy.digest())) {
            requireUnchanged(request, tool, call, judgement, caller);
        }
        Reply reply = tool.server().forward(grant, caller.cancellation());
        requireSamePaths(policy, call);
        return CallResult.scrubbed(reply, ledger.redactor());
    }

    /** The breaker comes after policy, so a trip never hides what policy would have said. */
    private CallAudit.Grant enforce(Judgement judgement, Tool tool, NormalisedCall call, Caller caller, CallAudit audit)
            throws CallStoppedException, InterruptedException {
        return switch (judgement.decision()) {
            case Decision.Deny deny ->
                throw new CallStoppedException(Cause.POLICY, deny.reason() + " (rule: " + deny.rule() + ")");
            case Decision.Escalate escalate -> {
                breaker.admit(call.digest());
                Question question = new Question(
                        audit.escalate(escalate), call, tool.version().digest(), escalate, judgement.demands());
                yield audit.grant(call, escalations.answer(question, caller));
            }
            case Decision.Allow allow -> {
                breaker.admit(call.digest());
                yield audit.grant(call, allow);
            }
        };
    }

    /** A call that has waited is read and judged afresh, from what the agent sent. Only what was granted may run. */
    private void requireUnchanged(ToolCall request, Tool granted, NormalisedCall call, Judgement before, Caller caller)
            throws CallStoppedException, InterruptedException {
        BoundPolicy policy = currentPolicy;
        Tool tool = catalog.find(request.name());
        NormalisedCall again = tool.read(request.arguments(), policy);
        if (!tool.version().equals(granted.version()) || !again.digest().equals(call.digest())) {
            throw new CallStoppedException(
                    Cause.CALL_CHANGED, "A path or the tool changed while the call waited. Try it again.");
        }
        Judgement now = policy.evaluate(again);
        if (now.decision() instanceof Decision.Deny || !before.demands().containsAll(now.demands())) {
            throw new CallStoppedException(
                    Cause.POLICY_CHANGED, "The policy changed while the call waited. Try it again.");
        }
        if (caller.isGone()) {
            throw new CallStoppedException(
                    Cause.CALLER_CANCELLED, "Its caller left while it waited, so it did not run.");
        }
    }

    private static void requireSamePaths(BoundPolicy policy, NormalisedCall call) throws CallStoppedException {
        if (!policy.stillResolvesAsJudged(call)) {
            throw new CallStoppedException(
                    Cause.PATH_CHANGED, "A path changed while the call ran, so its result is withheld.");
        }
    }

    /** Every call leaves through here. */
    private Reply conclude(CallAudit audit, CallResult result) {
        try {
            audit.end(result.ending(), result.explanation());
            return result.reply();
        } catch (IOException e) {
            log.accept("Cannot record how a call ended: " + e.getMessage());
            return audit.mayHaveRun() && result.ending().outcome() != Outcome.REFUSED
                    ? Reply.toolError(
                            "The call may have run, but its outcome cannot be recorded, so its result is withheld.")
                    : result.reply();
        }
    }

    @Override
    public void refusedMessage(Refusal refusal, JsonNode message) {
        ObjectNode evidence =
                message.isMissingNode() ? Json.object() : Json.object().set("message", message);
        CallAudit audit = new CallAudit(
                ledger,
                currentPolicy.digest(),
                message.path("params").path("name").textValue(),
                evidence);
        Cause cause = refusal.isOverload() ? Cause.OVERLOADED : Cause.REFUSED_MESSAGE;
        conclude(audit, CallResult.stopped(new CallStoppedException(cause, refusal.reason()), ledger.redactor()));
    }

    @Override
    public List<ObjectNode> listTools() {
        try {
            catalog.awaitStart();
            return catalog.listed(currentPolicy).stream()
                    .map(tool -> ledger.redactor().mask(tool.definition().listedAs(tool.exposedName())))
                    .toList();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException("Interrupted while waiting for servers", e);
        }
    }
}
