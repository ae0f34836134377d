package dev.sallyport.kernel.approval;

/** What the auto-approver can say. It cannot deny: that is for policy and for people. */
public sealed interface AutoVerdict {
    record Approve(String model) implements AutoVerdict {}

    record Escalate(String why) implements AutoVerdict {}
}
