package dev.sallyport.invariants;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sallyport.kernel.pod.FenceCanary;
import dev.sallyport.protocol.CallRecord;
import dev.sallyport.testing.WithLocalRun;
import java.io.IOException;
import org.junit.jupiter.api.Test;

/** Invariant 14. The fenced wiring is shown in the cluster's MainJobTest and IsolationTest. */
class SecurityFieldsAreMeasuredTest extends WithLocalRun {
    @Test
    void withoutAFenceNoCallIsCalledSandboxed() throws Exception {
        start(scenario().probe());

        agent.call("probe__echo", "{}");
        agent.call("nothing", "{}");

        assertThat(run.finish()).extracting(CallRecord::sandboxed).containsExactly(false, false);
    }

    @Test
    void theCanaryFindsNoFenceWhereThereIsNone() throws IOException {
        assertThat(FenceCanary.isFenced(0)).isFalse();
    }

    @Test
    void aServersOwnErrorIsNotMarkedAsBlocked() throws Exception {
        start(scenario().probe());

        assertThat(agent.call("probe__say", "{text: 'connect EPERM', isError: true}")
                        .text())
                .isEqualTo("connect EPERM");
    }
}
