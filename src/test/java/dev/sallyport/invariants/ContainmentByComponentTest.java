package dev.sallyport.invariants;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sallyport.testing.WithLocalRun;
import org.junit.jupiter.api.Test;

/** Invariant 6. */
class ContainmentByComponentTest extends WithLocalRun {
    @Test
    void aFolderDoesNotHoldASiblingThatStartsWithItsName() throws Exception {
        start(scenario()
                .filesystem()
                .policy("rules: [{name: inside, decision: Allow, match: {within: [/ws/sandbox]}}]"));
        run.write("/ws/sandbox/k", "public");
        run.write("/ws/sandbox-evil/k", "private");

        agent.call("fs__read_text_file", "path: /ws/sandbox/k");
        agent.call("fs__list_directory", "path: /ws/sandbox");
        agent.call("fs__read_text_file", "path: /ws/sandbox-evil/k");
        agent.call("fs__read_text_file", "path: /ws-private/k");

        assertThat(run.verdicts())
                .containsExactly(
                        "allow inside succeeded",
                        "allow inside succeeded",
                        "deny unmatched refused policy",
                        "deny unsafe-path refused unsafe-path");
    }
}
