package dev.sallyport.cli;

import picocli.CommandLine.Option;

/** The {@code -o} option of a listing. */
final class OutputOption {
    enum Format {
        TABLE,
        JSON
    }

    @Option(
            names = {"-o", "--output"},
            paramLabel = "FORMAT",
            description = "table (the default), or json for one object a line.")
    private Format format = Format.TABLE;

    boolean isJson() {
        return format == Format.JSON;
    }
}
