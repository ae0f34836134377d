package dev.sallyport.cli.ironcurtain;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** {@code dynamic-lists.json}. */
@JsonIgnoreProperties("generatedAt")
record SourceLists(Map<String, Entry> lists) {
    @JsonIgnoreProperties({"resolvedAt", "inputHash"})
    record Entry(List<String> values, List<String> manualAdditions, List<String> manualRemovals) {
        Stream<String> members() {
            return Stream.concat(values.stream(), manualAdditions.stream())
                    .filter(value -> !manualRemovals.contains(value));
        }
    }

    /** Puts each {@code @name}'s members in its place. An unknown list has none. */
    List<String> expand(List<String> allowed) {
        return allowed.stream()
                .flatMap(entry -> entry.startsWith("@")
                        ? Stream.ofNullable(lists.get(entry.substring(1))).flatMap(Entry::members)
                        : Stream.of(entry))
                .distinct()
                .toList();
    }

    Stream<String> unknownIn(SourcePolicy.Condition condition) {
        return Stream.concat(
                        Stream.ofNullable(condition.domains()).map(SourcePolicy.InDomains::allowed),
                        condition.allLists().stream().map(SourcePolicy.InList::allowed))
                .flatMap(List::stream)
                .filter(entry -> entry.startsWith("@") && !lists.containsKey(entry.substring(1)));
    }
}
