package dev.sallyport.invariants;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sallyport.testing.Program;
import dev.sallyport.testing.WithLocalRun;
import dev.sallyport.testing.Yaml;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Invariant 8. The pod's side of it is shown in SandboxObjectsTest, and in the cluster's IsolationTest. */
class NoInheritedCredentialsTest extends WithLocalRun {
    private static final String CRM_TOKEN = "crm/4f9d+27c1 a6b8";
    private static final String BANK_TOKEN = "bank-e03a77d5c219";

    @BeforeEach
    void startTwoServersWithACredentialEach() throws Exception {
        start(scenario()
                .resource("{apiVersion: v1, kind: Secret, metadata: {name: keys}, stringData: {crm: '%s', bank: %s}}"
                        .formatted(CRM_TOKEN, BANK_TOKEN))
                .spec("""
                        credentials:
                          - {name: crm, secretKeyRef: {name: keys, key: crm}}
                          - {name: bank, secretKeyRef: {name: keys, key: bank}}
                        """)
                .opaque("crm", "credentials: [{name: crm, env: CRM_TOKEN}]")
                .opaque("bank", """
                        credentials: [{name: bank, file: /run/secrets/bank}]
                        env: [{name: TOKEN_FILE, value: /run/secrets/bank}]
                        """));
    }

    @Test
    void aServerHasItsOwnCredentialAndInheritsNothing() {
        assertThat(environmentOf("crm")).containsExactlyInAnyOrder("PATH", "HOME", "LANG", "CRM_TOKEN");
        assertThat(environmentOf("bank")).containsExactlyInAnyOrder("PATH", "HOME", "LANG", "TOKEN_FILE");
        assertThat(agent.call("bank__holds", "reversed: " + new StringBuilder(BANK_TOKEN).reverse())
                        .text())
                .isEqualTo("true");
    }

    private List<String> environmentOf(String server) {
        return Yaml.json(agent.call(server + "__environment", "{}").text())
                .propertyStream()
                .map(Map.Entry::getKey)
                .toList();
    }

    @Test
    void noResultLogOrAuditEntryHoldsOne() throws Exception {
        assertThat(agent.call("crm__reveal", "variable: CRM_TOKEN").text()).isEqualTo("[REDACTED]");
        assertThat(agent.call("crm__reveal", "{variable: CRM_TOKEN, encoding: base64}")
                        .text())
                .isEqualTo("[REDACTED]");
        assertThat(agent.call("bank__reveal", "{}").text()).isEqualTo("[REDACTED]");
        assertThat(agent.call("crm__refuse", "text: " + BANK_TOKEN).text()).isEqualTo("[REDACTED]");
        assertThat(agent.call(BANK_TOKEN, BANK_TOKEN + ": 1").text()).doesNotContain(BANK_TOKEN);
        await().until(() -> run.log().contains("[bank] my credential is [REDACTED]"));
        run.finish();

        String evidence = Program.sallyport("audit", "export", "--state", run.stateFolder())
                .output();
        assertThat(evidence).contains("[REDACTED]");
        assertThat(evidence + run.log()).doesNotContain(CRM_TOKEN, BANK_TOKEN);
    }
}
