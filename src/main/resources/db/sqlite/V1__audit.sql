-- The same tables as in PostgreSQL, where they are explained.
CREATE TABLE clock (
    position          INTEGER NOT NULL,
    longest_lag       INTEGER NOT NULL,
    longest_lead      INTEGER NOT NULL,
    partitioned_until INTEGER NOT NULL
) STRICT;
INSERT INTO clock VALUES (0, 0, 0, 0);

CREATE TABLE streams (
    position      INTEGER NOT NULL UNIQUE,
    id            TEXT    PRIMARY KEY,
    namespace     TEXT    NOT NULL,
    sandbox       TEXT    NOT NULL,
    pod_uid       TEXT    NOT NULL,
    state         TEXT    NOT NULL CHECK (state IN ('open', 'sealed', 'cut', 'pruned')),
    head_sequence INTEGER NOT NULL,
    head_hash     TEXT    NOT NULL,
    head_position INTEGER NOT NULL,
    cut_position  INTEGER,
    withheld      INTEGER,
    images        INTEGER,
    pruning       TEXT
) STRICT;
CREATE INDEX streams_by_namespace ON streams (namespace, position);
CREATE INDEX streams_by_pod ON streams (pod_uid);
CREATE INDEX streams_by_change ON streams (head_position);
CREATE INDEX open_streams ON streams (position) WHERE state = 'open';

CREATE TABLE entries (
    position INTEGER PRIMARY KEY,
    stream   TEXT    NOT NULL,
    sequence INTEGER NOT NULL,
    call     INTEGER,
    line     TEXT    NOT NULL
) STRICT;
CREATE INDEX entries_by_stream ON entries (stream, sequence);
CREATE INDEX entries_by_call ON entries (stream, call) WHERE call IS NOT NULL;

CREATE TABLE terms (
    term     INTEGER NOT NULL,
    position INTEGER NOT NULL,
    PRIMARY KEY (term, position) ON CONFLICT IGNORE
) STRICT, WITHOUT ROWID;

CREATE TABLE cursors (
    name       TEXT    PRIMARY KEY,
    position   INTEGER NOT NULL,
    holder     TEXT    NOT NULL,
    held_until INTEGER NOT NULL
) STRICT;
