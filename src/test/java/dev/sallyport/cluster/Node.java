package dev.sallyport.cluster;

import dev.sallyport.testing.Program;
import java.util.Optional;
import java.util.stream.Stream;

/** Reaches the processes of the tests' own pods. A container cannot kill its first process from inside. */
final class Node {
    static final String EXEC = "SALLYPORT_TEST_NODE_EXEC";

    private Node() {}

    static Program shell(String script) {
        return Program.run("sh", "-c", System.getenv(EXEC) + " sh -c \"$0\"", script);
    }

    /** Runs a script on the node, with {@code $pid} set to this program's in this container. False if it is not running. */
    static boolean run(String namespace, String pod, String container, String program, String script) {
        String id = Optional.ofNullable(
                        Cluster.API.pods().inNamespace(namespace).withName(pod).get())
                .stream()
                .flatMap(found -> Stream.concat(
                        found.getStatus().getInitContainerStatuses().stream(),
                        found.getStatus().getContainerStatuses().stream()))
                .filter(status ->
                        status.getName().equals(container) && status.getState().getRunning() != null)
                .map(status -> status.getContainerID().replaceFirst(".*/", ""))
                .findFirst()
                .orElse(null);
        return id != null && shell("""
        for pid in $(grep -ls %s /proc/[0-9]*/cgroup | cut -d/ -f3); do
          case $(readlink /proc/$pid/exe) in */%s) %s
          exit;; esac
        done; exit 1""".formatted(id, program, script)).exitCode() == 0;
    }
}
