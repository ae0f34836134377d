package dev.sallyport.invariants;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sallyport.testing.WithLocalRun;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Invariant 7. */
class ProtectedPathsTest extends WithLocalRun {
    private static final String PROTECTED = "deny protected-path refused policy";

    @BeforeEach
    void startWithEverythingAllowed() throws Exception {
        start(scenario().filesystem().probe().policy("""
                protectedPaths: [/ws/app/Keys, /ws/current/token]
                rules: [{name: everything, decision: Allow, match: {servers: [fs, probe]}}]
                """));
        run.write("/ws/app/Keys/k", "private");
    }

    @Test
    void theyOutrankEveryRuleInsideTheWorkspace() throws Exception {
        agent.call("fs__read_text_file", "path: app/Keys/k");
        agent.call("fs__read_multiple_files", "paths: [notes, app/Keys/k]");
        agent.call("fs__write_file", "{path: app/Keys-old, content: x}");

        assertThat(run.verdicts()).containsExactly(PROTECTED, PROTECTED, "allow everything succeeded");
    }

    @Test
    void bothSidesAreResolved() throws Exception {
        run.link("/ws/shortcut", "app/Keys");
        run.write("/records/v2/token", "private");
        run.link("/ws/current", "/records/v2");

        agent.call("fs__read_text_file", "path: shortcut/k");
        agent.call("fs__read_text_file", "path: /records/v2/token");
        agent.call("fs__read_text_file", "path: app/\u212Aeys/k");

        assertThat(run.verdicts()).containsExactly(PROTECTED, PROTECTED, PROTECTED);
    }

    @Test
    void theyCoverAMoveDeleteOrRecursiveReadOfAnAncestor() throws Exception {
        agent.call("fs__move_file", "{source: app, destination: moved}");
        agent.call("fs__move_file", "{source: planted, destination: current}");
        agent.call("probe__remove", "path: app");
        agent.call("fs__directory_tree", "path: /ws");
        agent.call("fs__list_directory", "path: app");

        assertThat(run.verdicts())
                .containsExactly(PROTECTED, PROTECTED, PROTECTED, PROTECTED, "allow everything succeeded");
    }

    @Test
    void aPathThatIsLeftToTheServerCouldBeOne() throws Exception {
        agent.call("probe__touch", "{}");
        agent.call("probe__touch", "path: ''");

        assertThat(run.verdicts()).containsExactly(PROTECTED, PROTECTED);
    }

    @Test
    void theyCoverEachLinkOnTheWay() throws Exception {
        run.write("/records/v2/token", "private");
        run.write("/ws/links/other", "");
        run.link("/ws/links/hop", "/records/v2");
        run.link("/ws/current", "links/hop");
        agent.call("probe__remove", "path: links");
        assertThat(run.verdicts()).containsExactly(PROTECTED);
    }
}
