package dev.sallyport.kernel.approval;

import dev.sallyport.testing.Scenario;
import dev.sallyport.testing.WithLocalRun;
import java.io.IOException;

/** For tests in which a path under /records, and the tool {@code echo}, need approval. */
abstract class WithEscalations extends WithLocalRun {
    static final String ASKED = "path: /records/a";
    static final String POLICY = """
        rules:
          - {name: open, decision: Allow, match: {within: [/ws]}}
          - {name: tools, decision: Allow, match: {tools: [say, redefine]}}
          - {name: ask, decision: Escalate, reason: Ask first., match: {within: [/records]}}
          - {name: bare, decision: Escalate, match: {tools: [echo]}}
          - {name: never, decision: Deny, match: {within: [/records/keys]}}
        """;

    Scenario asking() throws IOException {
        return scenario().probe().policy(POLICY).spec("circuitBreaker: {maxIdenticalCalls: 1000}");
    }

    /** Its calls give up after a second, and leave their requests open. */
    Scenario impatient() throws IOException {
        return asking().spec("approvals: {holdSeconds: 1}");
    }
}
