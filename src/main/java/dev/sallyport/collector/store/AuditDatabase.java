package dev.sallyport.collector.store;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import javax.sql.DataSource;
import org.flywaydb.core.Flyway;
import org.flywaydb.core.api.FlywayException;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteDataSource;

/** An audit store in one SQLite file, migrated to this release's schema. */
public final class AuditDatabase implements Closeable {
    private static final int BUSY_TIMEOUT_MILLIS = 5000;

    private final AuditWriter writer;
    private final AuditReader reader;

    public AuditDatabase(Path file) throws IOException {
        DataSource source = dataSource(file);
        try {
            // By default Flyway accepts a schema from a later release, which this one might misread.
            Flyway.configure()
                    .dataSource(source)
                    .locations("classpath:db/sqlite")
                    .failOnMissingLocations(true)
                    .ignoreMigrationPatterns(new String[0])
                    .load()
                    .migrate();
            this.writer = new AuditWriter(source.getConnection());
        } catch (FlywayException | SQLException e) {
            throw new IOException("cannot open the audit store " + file + ": " + e.getMessage(), e);
        }
        this.reader = new AuditReader(source);
    }

    private static DataSource dataSource(Path file) {
        SQLiteConfig config = new SQLiteConfig();
        config.setJournalMode(SQLiteConfig.JournalMode.WAL);
        // An acknowledgement lets a call run, so it must survive a power cut.
        config.setSynchronous(SQLiteConfig.SynchronousMode.FULL);
        config.setBusyTimeout(BUSY_TIMEOUT_MILLIS);
        config.enforceForeignKeys(true);
        SQLiteDataSource source = new SQLiteDataSource(config);
        source.setUrl("jdbc:sqlite:" + file.toUri());
        return source;
    }

    public AuditWriter writer() {
        return writer;
    }

    public AuditReader reader() {
        return reader;
    }

    @Override
    public void close() throws IOException {
        writer.close();
    }
}
