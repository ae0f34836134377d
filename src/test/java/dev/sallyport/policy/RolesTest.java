package dev.sallyport.policy;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sallyport.testing.Yaml;
import dev.sallyport.text.Json;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RolesTest {
    /** "yes" matches an Allow and a Deny, "doubt" a Deny alone, "no" neither, and "unsafe" is denied before any rule. */
    private static String matching(String role, String match, String value) {
        ObjectNode call = Json.object().put("v", value);
        String argument = "[{name: v, roles: [%s]}]".formatted(role);
        String allow = Rules.one("Allow", match).arguments(argument).decide(call);
        String deny = Rules.one("Deny", match).arguments(argument).decide(call);
        return switch (allow + ", " + deny) {
            case "allow rule, deny rule" -> "yes";
            case "escalate unmatched, deny rule" -> "doubt";
            case "escalate unmatched, escalate unmatched" -> "no";
            case "deny unsafe-value, deny unsafe-value" -> "unsafe";
            default -> allow + ", " + deny;
        };
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        good.example   | https://GOOD.example:8443/a              | yes
        good.example   | https://good.example.bad.example/        | no
        good.example   | https://good.example@bad.example/        | no
        good.example   | https://bad.example#@good.example        | no
        good.example   | https://good.example./                   | doubt
        good.example   | https://ｇood。example/                  | yes
        good.example   | https://good.example\\@bad.example/      | unsafe
        good.example   | https:good.example                       | unsafe
        good.example   | file://good.example/etc/passwd           | unsafe
        good.example   | https://good%2Eexample/                  | unsafe
        *.good.example | https://a.b.good.example/                | yes
        *.good.example | https://good.example/                    | no
        *.good.example | https://notgood.example/                 | no
        *.good.example | https://bad.example\0.good.example/      | unsafe
        faß.example    | https://xn--fa-hia.example/              | yes
        faß.example    | https://fass.example/                    | no
        127.0.0.1      | http://0x7f.1/                           | yes
        *              | https://example.com/                     | yes
        *              | http://2130706433/                       | no
        *              | http://[::1]/                            | no
        *              | http://192.0.2.1/                        | no
        *              | http://localhost/                        | no
        *              | http://a.localhost/                      | no
        *              | http://db/                               | no
        *              | http://db.default/                          | no
        *              | http://db.team.svc/                      | no
        *              | http://db.team.svc.cluster.local/        | no
        """)
    void urls(String pattern, String url, String expected) {
        assertThat(matching("url", "{domains: ['%s']}".formatted(pattern), url)).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        git.example        | git@git.example:acme/app.git            | yes
        git.example        | ssh://git@git.example:22/acme/app       | yes
        git.example        | origin                                  | doubt
        git.example/acme/* | https://git.example/acme/app.git        | yes
        git.example/acme/* | https://git.example/ACME/app.git        | doubt
        git.example/acme/* | https://git.example/acme-evil/app       | no
        git.example/acme/* | https://git.example/acme/../evil/app    | unsafe
        git.example        | ext::sh -c id                           | unsafe
        git.example        | --upload-pack=id                        | unsafe
        git.example        | ssh://-oProxyCommand=id/a               | unsafe
        git.example        | /records/repo                           | unsafe
        git.example        | file:///records/repo                    | unsafe
        """)
    void gitRemotes(String pattern, String remote, String expected) {
        assertThat(matching("git-remote", "{domains: ['%s']}".formatted(pattern), remote))
                .isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        git-ref       | refs/heads/agent/* | agent/fix                         | yes
        git-ref       | agent/*            | refs/heads/agent/fix              | yes
        git-ref       | agent/*            | main                              | no
        git-ref       | main               | heads/main                        | doubt
        git-ref       | main               | HEAD                              | doubt
        git-ref       | agent/*            | agent/x..main                     | doubt
        git-ref       | agent/*            | agent/fix:main                    | unsafe
        git-ref       | agent/*            | +agent/fix                        | unsafe
        git-ref       | *                  | --output=/outside/x               | unsafe
        identifier    | team-*             | team-a                            | yes
        identifier    | team-*             | TEAM-a                            | doubt
        identifier    | team-*             | 'team-a '                         | unsafe
        email-address | *@good.example     | Ann <ANN@good.example>            | yes
        email-address | *@good.example     | ann@good.example, eve@bad.example | doubt
        email-address | ann@good.example   | ann+x@good.example                | doubt
        email-address | *@good.example     | ann@good.example <e@bad.example>  | unsafe
        email-address | *@good.example     | eve%bad.example@good.example      | unsafe
        """)
    void values(String role, String pattern, String value, String expected) {
        assertThat(matching(role, "{values: ['%s']}".formatted(pattern), value)).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        {name: v, roles: [read-path]}                       | {}                                 | escalate unmatched
        {name: v, roles: [read-path]}, {name: w, roles: [read-path], optional: true} | {v: /ws/a} | allow rule
        {name: v, roles: [read-path]}                       | {v: [/ws/a, /etc]}                 | escalate unmatched
        {name: v, roles: [read-path], pointer: /*/p}        | {v: [{p: /ws/a}, {p: /ws/b}]}      | allow rule
        {name: v, roles: [read-path], pointer: /*/p}        | {v: [{p: /ws/a}, {p: /etc}]}       | escalate unmatched
        {name: v, roles: [read-path], pointer: /*/p}        | {v: [{p: /ws/a}, {}]}              | escalate unmatched
        {name: v, roles: [read-path], pointer: /*/p}        | {v: /etc}                          | deny bad-arguments
        {name: v, roles: [read-path], recursive: true}      | {v: /}                             | escalate unmatched
        {name: d, roles: [read-path]}, {name: v, roles: [read-path], relativeTo: d} | {d: /ws/r, v: ../a} | allow rule
        {name: d, roles: [read-path]}, {name: v, roles: [read-path], relativeTo: d} | {d: /ws/r, v: ../../outside/k} | escalate unmatched
        {name: d, roles: [read-path]}, {name: v, roles: [read-path], when: has(args.d)} | {d: /ws, v: /etc} | escalate unmatched
        {name: d, roles: [read-path]}, {name: v, roles: [read-path], when: '!has(args.d)'} | {d: /ws, v: /etc} | allow rule
        {name: v, roles: [read-path], when: args.absent}    | {v: /ws}                           | deny bad-arguments
        """)
    void aProfileSaysWhereTheValuesAre(String arguments, String call, String expected) {
        assertThat(Rules.one("Allow", "{within: [/ws]}")
                        .arguments("[" + arguments + "]")
                        .decide(Yaml.object(call)))
                .isEqualTo(expected);
    }
}
