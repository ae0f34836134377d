package dev.sallyport.cli;

import dev.sallyport.cli.files.FilePolicies;
import dev.sallyport.cli.files.Located;
import dev.sallyport.cli.files.Manifests;
import dev.sallyport.cli.files.YamlDocument;
import dev.sallyport.operator.model.Binding;
import dev.sallyport.operator.model.Finding;
import dev.sallyport.operator.model.PolicyReview;
import dev.sallyport.operator.model.Sandbox;
import dev.sallyport.resource.AgentSandbox;
import dev.sallyport.text.InvalidInputException;
import dev.sallyport.text.Problem;
import java.io.IOException;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code sallyport policy check}. */
@Command(
        name = "check",
        description =
                "Checks the files against their schemas, lints the policies and runs their tests. Exits with 1 if a test fails or cannot be run, and 2 if a file is invalid.")
final class PolicyCheckCommand extends TerminalCommand {
    @Mixin
    private final FileOptions files = new FileOptions();

    @Option(names = "--strict", description = "Also fails on a rule that can never match, or never matters.")
    private boolean strict;

    private int passed;
    private int errors;
    private int warnings;

    @Override
    int run(Terminal terminal) throws IOException, InvalidInputException {
        Manifests manifests = files.read();
        FilePolicies policies = new FilePolicies(manifests);
        List<Located<PolicyReview>> reviews = policies.reviews();
        if (reviews.isEmpty()
                && policies.profiles().isEmpty()
                && manifests.sandboxes().isEmpty()) {
            throw new InvalidInputException("-f", "the files hold no policy, profile or sandbox to check");
        }
        for (Located<PolicyReview> review : reviews) {
            PolicyReview found = review.resource();
            passed += found.passed();
            errors += print(terminal, review.document(), "error", found.failures())
                    + print(terminal, review.document(), "error", found.notRun());
            warnings += print(terminal, review.document(), "warning", found.lint());
        }
        for (Located<AgentSandbox> sandbox : manifests.sandboxes()) {
            Finding binding = new Binding(Sandbox.accept(sandbox.resource()), manifests).finding();
            if (binding.reason().isWarning() && errors == 0) {
                errors += print(terminal, sandbox.document(), "error", List.of(new Problem("spec", binding.message())));
            }
        }
        terminal.line("Policies: %d. Tests passed: %d. Errors: %d. Warnings: %d."
                .formatted(reviews.size(), passed, errors, warnings));
        return errors > 0 || (strict && warnings > 0) ? Cli.FAILED : 0;
    }

    private static int print(Terminal terminal, YamlDocument document, String severity, List<Problem> problems) {
        problems.forEach(problem -> terminal.line(document.locate(problem.field()) + ": " + severity + ": " + problem));
        return problems.size();
    }
}
