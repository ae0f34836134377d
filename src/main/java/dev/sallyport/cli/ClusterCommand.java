package dev.sallyport.cli;

import dev.sallyport.audit.AuditSource;
import dev.sallyport.resource.AgentSandbox;
import dev.sallyport.resource.ApiFailures;
import dev.sallyport.text.InvalidInputException;
import dev.sallyport.text.LineReader;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import picocli.CommandLine.Mixin;

/** A command that works with Kubernetes itself, with the rights of the kubeconfig's user. */
abstract class ClusterCommand extends TerminalCommand {
    private static final int LONGEST_LINE = 4 * 1024 * 1024;

    @Mixin
    final ClusterOptions options = new ClusterOptions();

    abstract int run(ClusterConnection cluster, Terminal terminal)
            throws IOException, InterruptedException, InvalidInputException;

    @Override
    final int run(Terminal terminal) throws IOException, InterruptedException, InvalidInputException {
        try (ClusterConnection cluster = options.connect()) {
            return run(cluster, terminal);
        } catch (KubernetesClientException e) {
            throw ApiFailures.explained(e);
        }
    }

    String oneNamespace(ClusterConnection cluster) throws InvalidInputException {
        String namespace = options.namespace(cluster.namespace());
        if (namespace == null) {
            throw new InvalidInputException("-A", "this works in one namespace; give it with -n");
        }
        return namespace;
    }

    AgentSandbox sandbox(ClusterConnection cluster, String name) throws IOException, InvalidInputException {
        String namespace = oneNamespace(cluster);
        AgentSandbox sandbox = name.matches("[a-z0-9][-.a-z0-9]*")
                ? cluster.kubernetes()
                        .resources(AgentSandbox.class)
                        .inNamespace(namespace)
                        .withName(name)
                        .get()
                : null;
        if (sandbox == null) {
            throw new IOException("there is no sandbox '" + name + "' in namespace " + namespace
                    + "; see: kubectl get agentsandboxes -A");
        }
        return sandbox;
    }

    /** Streams into a pod are left to kubectl, which knows terminals, and unpacks a hostile archive safely. */
    Process kubectl(AgentSandbox sandbox, List<String> args, UnaryOperator<ProcessBuilder> streams) throws IOException {
        List<String> command = new ArrayList<>(
                List.of("kubectl", "--namespace=" + sandbox.getMetadata().getNamespace()));
        command.addAll(options.forKubectl());
        command.addAll(args);
        try {
            return streams.apply(new ProcessBuilder(command)).start();
        } catch (IOException e) {
            throw new IOException("this command needs kubectl on PATH", e);
        }
    }

    /** Hands on kubectl's output a line at a time, and returns its exit code. */
    int relayKubectl(AgentSandbox sandbox, List<String> args, AuditSource.Visitor<String> lines)
            throws IOException, InterruptedException {
        Process kubectl = kubectl(sandbox, args, builder -> builder.redirectErrorStream(true));
        try (InputStream output = kubectl.getInputStream()) {
            LineReader reader = new LineReader(output, LONGEST_LINE);
            for (Optional<String> line = reader.nextForLog(); line.isPresent(); line = reader.nextForLog()) {
                lines.visit(line.get());
            }
            return kubectl.waitFor();
        } finally {
            kubectl.destroy();
        }
    }
}
