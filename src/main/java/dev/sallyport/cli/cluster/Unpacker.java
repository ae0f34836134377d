package dev.sallyport.cli.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.function.Consumer;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;
import org.apache.commons.io.input.ProxyInputStream;
import org.jspecify.annotations.Nullable;

/** Unpacks a tar archive that an agent may have written: only files and folders, and only under the destination. */
public final class Unpacker {
    static final int MAX_HEADER_BYTES = 64 * 1024;

    private final Path source;
    private final Path destination;
    private final Consumer<String> notes;
    private long allowance;

    /** The absolute path {@code source} in the archive becomes {@code destination}. */
    public Unpacker(Path source, Path destination, Consumer<String> notes) {
        this.source = source;
        this.destination = destination;
        this.notes = notes;
    }

    /** Reads to the end of the stream. False if there was nothing to copy. */
    public boolean unpack(InputStream stream) throws IOException {
        boolean copied = false;
        TarArchiveInputStream archive = new TarArchiveInputStream(metered(stream), UTF_8.name());
        for (TarArchiveEntry entry = next(archive); entry != null; entry = next(archive)) {
            if (entry.isSymbolicLink()) {
                notes.accept("left out the link " + entry.getName() + " -> " + entry.getLinkName());
            } else if (entry.isSparse() || entry.isFIFO() || entry.isBlockDevice() || entry.isCharacterDevice()) {
                notes.accept("left out the special file " + entry.getName());
            } else {
                write(entry, archive);
                copied = true;
            }
        }
        stream.transferTo(OutputStream.nullOutputStream());
        return copied;
    }

    /** The library holds an entry's headers in memory, however long they are. */
    private InputStream metered(InputStream stream) {
        return new ProxyInputStream(stream) {
            @Override
            protected void afterRead(int count) throws IOException {
                allowance -= Math.max(count, 0);
                if (allowance < 0) {
                    throw new IOException("an entry's headers are longer than " + MAX_HEADER_BYTES + " bytes");
                }
            }
        };
    }

    private @Nullable TarArchiveEntry next(TarArchiveInputStream archive) throws IOException {
        allowance = MAX_HEADER_BYTES;
        TarArchiveEntry entry = archive.getNextEntry();
        allowance = Long.MAX_VALUE;
        return entry;
    }

    private void write(TarArchiveEntry entry, InputStream content) throws IOException {
        Path target = place(entry.getName());
        if (entry.isDirectory()) {
            Files.createDirectories(target);
            return;
        }
        Files.createDirectories(target.toAbsolutePath().getParent());
        // A file from an earlier copy may have other names, which must keep their content.
        if (!target.equals(destination) && Files.isRegularFile(target)) {
            Files.delete(target);
        }
        if (entry.isLink()) {
            Files.createLink(target, place(entry.getLinkName()));
        } else {
            try (OutputStream file = Files.newOutputStream(target)) {
                content.transferTo(file);
            }
        }
    }

    private Path place(String name) throws IOException {
        Path named;
        try {
            named = Path.of("/").resolve(name).normalize();
        } catch (InvalidPathException e) {
            throw new IOException("the sandbox sent a name that no file can have here: " + name, e);
        }
        if (!named.startsWith(source)) {
            throw new IOException("the sandbox sent " + name + ", which is outside " + source);
        }
        Path place = destination;
        for (int index = source.getNameCount(); index < named.getNameCount(); index++) {
            place = place.resolve(named.getName(index));
            if (Files.isSymbolicLink(place)) {
                throw new IOException(place + " is a link, and nothing is copied through one; use a new folder");
            }
        }
        return place;
    }
}
