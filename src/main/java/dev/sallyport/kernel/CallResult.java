package dev.sallyport.kernel;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sallyport.audit.Redactor;
import dev.sallyport.mcp.Reply;
import dev.sallyport.protocol.CallStoppedException;
import dev.sallyport.protocol.Cause;
import dev.sallyport.protocol.Ending;

/** How a call ended: what the agent is told, with credentials masked, and what the audit is told. */
record CallResult(Reply reply, Ending ending, String explanation) {
    /** The outcome comes from the reply's type and its {@code isError}; no text has a say in it. */
    static CallResult scrubbed(Reply reply, Redactor redactor) {
        return switch (reply) {
            case Reply.Result(ObjectNode value) ->
                new CallResult(
                        new Reply.Result(redactor.mask(value)),
                        value.path("isError").booleanValue() ? Ending.of(Cause.TOOL_ERROR) : Ending.SUCCEEDED,
                        "");
            case Reply.Failure(int code, String message) ->
                new CallResult(new Reply.Failure(code, redactor.mask(message)), Ending.of(Cause.SERVER_ERROR), "");
        };
    }

    /** Some agents drop {@code isError} before the model sees it, so the text says what happened too. */
    static CallResult stopped(CallStoppedException stopped, Redactor redactor) {
        String explanation = redactor.mask(stopped.explanation());
        String lead = switch (stopped.why().outcome()) {
            case REFUSED ->
                stopped.why() == Cause.APPROVAL_PENDING
                        ? "This call needs approval, and has not run. "
                        : "Sallyport denied this call, and it did not run. ";
            case FAILED, SUCCEEDED -> "This call failed. ";
            case CANCELLED -> "This call was cancelled. ";
            case UNKNOWN -> "This call failed, and may or may not have taken effect. ";
        };
        Reply reply = stopped.why() == Cause.UNKNOWN_TOOL
                ? new Reply.Failure(Reply.INVALID_PARAMS, lead + explanation)
                : Reply.toolError(lead + explanation);
        return new CallResult(reply, Ending.of(stopped.why()), explanation);
    }
}
