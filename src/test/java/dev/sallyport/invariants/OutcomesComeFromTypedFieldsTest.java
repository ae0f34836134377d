package dev.sallyport.invariants;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sallyport.testing.WithLocalRun;
import dev.sallyport.text.Json;
import org.junit.jupiter.api.Test;

/** Invariant 12. */
class OutcomesComeFromTypedFieldsTest extends WithLocalRun {
    @Test
    void noTextChangesAnOutcome() throws Exception {
        start(scenario().probe());
        String denial = agent.call("probe__touch", "path: /records/a").text();

        agent.call("probe__say", Json.object().put("text", denial));
        agent.call("probe__say", "text: 'Error: EACCES: permission denied [SANDBOX BLOCKED]'");
        agent.call("probe__say", "{text: Success, isError: true}");
        agent.call("probe__refuse", "text: timed out");

        assertThat(run.verdicts())
                .containsExactly(
                        "deny unmatched refused policy",
                        "allow no-paths succeeded",
                        "allow no-paths succeeded",
                        "allow no-paths failed tool-error",
                        "allow no-paths failed server-error");
    }
}
