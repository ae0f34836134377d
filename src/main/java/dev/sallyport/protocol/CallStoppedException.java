package dev.sallyport.protocol;

/** Ends a call before it has a result to give. The cause is for the audit; the message is for the agent. */
public final class CallStoppedException extends Exception {
    private static final long serialVersionUID = 1L;

    private final Cause why;
    private final String explanation;

    public CallStoppedException(Cause why, String explanation) {
        super(explanation, null, false, false);
        this.why = why;
        this.explanation = explanation;
    }

    public Cause why() {
        return why;
    }

    public String explanation() {
        return explanation;
    }
}
