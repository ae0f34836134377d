package dev.sallyport.cli;

import picocli.AutoComplete;
import picocli.CommandLine;
import picocli.CommandLine.Command;

/** {@code sallyport completion}. */
@Command(
        name = "completion",
        description = "Prints a completion script for bash and zsh: source <(sallyport completion)")
final class CompletionCommand implements Runnable {
    @CommandLine.Spec
    private CommandLine.Model.CommandSpec spec;

    @Override
    public void run() {
        spec.commandLine()
                .getOut()
                .print(AutoComplete.bash("sallyport", spec.root().commandLine()));
    }
}
