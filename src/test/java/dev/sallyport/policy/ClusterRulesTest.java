package dev.sallyport.policy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ClusterRulesTest {
    private static final String OPEN = "rules: [{name: all, decision: Allow, match: {servers: [files, filesystem]}}]";

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{roles: [write-path], within: [/records]}",
                "{profiles: [filesystem], tools: [write_file]}",
                "{tools: [write_file]}"
            })
    void aServersNameAndProfileDoNotHideItsCalls(String match) {
        Rules rules = Rules.of(OPEN)
                .cluster("rules: [{name: guard, decision: Deny, match: %s}]".formatted(match))
                .profile("files", "tools: [{name: write_file, arguments: [{name: path}, {name: content}]}]");
        assertThat(rules.decide("filesystem", "write_file", "path: /records/a")).isEqualTo("deny guard");
        assertThat(rules.decide("files", "write_file", "path: /records/a")).isEqualTo("deny guard");
    }

    @Test
    void anEscalationDoesNotReplaceANamespacesDenial() {
        assertThat(Rules.of("{}")
                        .cluster("rules: [{name: ask, decision: Escalate, match: {within: [/]}}]")
                        .decide("filesystem", "read_file", "path: /a"))
                .isEqualTo("deny unmatched");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        Allow | {tools: [a]}       | can only tighten
        Deny  | {servers: [fs]}    | could rename one
        Deny  | {profiles: [mine]} | another profile
        """)
    void aRuleThatCouldLoosenOrBeDodgedIsRefused(String decision, String match, String problem) {
        assertThatThrownBy(() -> Rules.of(OPEN)
                        .cluster("rules: [{name: r, decision: %s, match: %s}]".formatted(decision, match))
                        .bind())
                .hasMessageContaining(problem);
    }

    @Test
    void aSearchCouldReachAnyRepository() {
        assertThat(Rules.one("Deny", "{values: [acme/secret]}")
                        .decide("github", "search_issues", "{owner: acme, repo: open, query: 'repo:acme/secret'}"))
                .isEqualTo("deny rule");
    }
}
