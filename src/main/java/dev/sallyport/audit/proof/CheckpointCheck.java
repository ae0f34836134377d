package dev.sallyport.audit.proof;

import dev.sallyport.text.InvalidInputException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Sums up an export's streams, a namespace at a time, and compares each sum with what the checkpoints signed. */
final class CheckpointCheck {
    private final List<Statement.Checkpoint> checkpoints;
    private final @Nullable String scope;
    private final Consumer<String> faults;
    private final Set<String> seen = new HashSet<>();
    private List<TallyBuilder> tallies = List.of();
    private String namespace = "";

    CheckpointCheck(List<Statement.Checkpoint> checkpoints, @Nullable String scope, Consumer<String> faults) {
        this.checkpoints = checkpoints;
        this.scope = scope;
        this.faults = faults;
    }

    void add(Evidence.StreamLine line) throws InvalidInputException {
        if (line.attested().size() != checkpoints.size()) {
            throw new InvalidInputException("attested", "needs a head for each checkpoint");
        }
        if (!line.summary().namespace().equals(namespace)) {
            turnTo(line.summary().namespace());
        }
        for (int index = 0; index < checkpoints.size(); index++) {
            tallies.get(index).add(line.summary(), line.attested().get(index));
        }
    }

    private void turnTo(String next) {
        for (int index = 0; index < tallies.size(); index++) {
            compare(checkpoints.get(index), tallies.get(index));
        }
        namespace = next;
        seen.add(Statement.Checkpoint.keyOf(next));
        tallies = checkpoints.stream().map(_ -> new TallyBuilder()).toList();
    }

    private void compare(Statement.Checkpoint checkpoint, TallyBuilder found) {
        Statement.Tally signed = checkpoint.namespaces().get(Statement.Checkpoint.keyOf(namespace));
        if (!found.matches(signed)) {
            faults.accept(
                    "change: the streams of namespace " + namespace + " are not the "
                            + (signed == null ? 0 : signed.streams()) + " that checkpoint " + checkpoint.number()
                            + " signed. One was deleted, cut or rewritten, or has been pruned since that checkpoint saw it running");
        } else if (signed != null && signed.brokenAt() != null) {
            faults.accept(
                    "change: at checkpoint " + signed.brokenAt() + " the collector found that streams of namespace "
                            + namespace + " had been deleted, cut or rewritten");
        }
    }

    void finish() {
        if (scope != null && !seen.contains(Statement.Checkpoint.keyOf(scope))) {
            turnTo(scope);
        }
        turnTo("");
        for (Statement.Checkpoint checkpoint : checkpoints) {
            if (scope == null && !seen.containsAll(checkpoint.namespaces().keySet())) {
                faults.accept("gap: all the streams of a namespace that checkpoint " + checkpoint.number()
                        + " signed were deleted");
            }
        }
    }

    String describe() {
        return checkpoints.isEmpty()
                ? "no checkpoint, since none is published"
                : checkpoints.stream()
                        .map(each -> "checkpoint " + each.number() + " of " + each.time())
                        .collect(Collectors.joining(" and "));
    }
}
