package dev.sallyport.collector.store;

import dev.sallyport.protocol.StreamState;
import dev.sallyport.protocol.StreamSummary;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The JDBC steps that every statement needs. */
final class Sql {
    interface Row<T> {
        T read(ResultSet row) throws SQLException;
    }

    private Sql() {}

    static PreparedStatement prepare(Connection connection, String sql, @Nullable Object... values)
            throws SQLException {
        PreparedStatement statement = connection.prepareStatement(sql);
        for (int index = 0; index < values.length; index++) {
            statement.setObject(index + 1, values[index]);
        }
        return statement;
    }

    static void update(Connection connection, String sql, @Nullable Object... values) throws SQLException {
        try (PreparedStatement statement = prepare(connection, sql, values)) {
            statement.executeUpdate();
        }
    }

    static <T> List<T> query(Connection connection, Row<T> row, String sql, @Nullable Object... values)
            throws SQLException {
        try (PreparedStatement statement = prepare(connection, sql, values);
                ResultSet rows = statement.executeQuery()) {
            List<T> found = new ArrayList<>();
            while (rows.next()) {
                found.add(row.read(rows));
            }
            return found;
        }
    }

    static StreamSummary stream(ResultSet row) throws SQLException {
        return new StreamSummary(
                UUID.fromString(row.getString("id")),
                row.getString("namespace"),
                row.getString("sandbox"),
                row.getString("pod_uid"),
                StreamState.valueOf(row.getString("state").toUpperCase(Locale.ROOT)),
                row.getLong("head_sequence"),
                row.getString("head_hash"));
    }
}
