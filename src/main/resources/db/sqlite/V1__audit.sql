CREATE TABLE streams (
    position      INTEGER PRIMARY KEY AUTOINCREMENT,
    id            TEXT    NOT NULL UNIQUE,
    namespace     TEXT    NOT NULL,
    sandbox       TEXT    NOT NULL,
    pod_uid       TEXT    NOT NULL,
    state         TEXT    NOT NULL CHECK (state IN ('open', 'sealed', 'cut')),
    head_sequence INTEGER NOT NULL,
    head_hash     TEXT    NOT NULL,
    -- The entry that lists the tools which its kernel withholds, if it withholds any.
    withheld      INTEGER
) STRICT;

CREATE INDEX streams_by_sandbox ON streams (namespace, sandbox);
CREATE INDEX streams_by_pod ON streams (pod_uid);
CREATE INDEX open_streams ON streams (position) WHERE state = 'open';

-- What a call did is read from the hashed line alone, so there is no second copy that could be changed unseen.
CREATE TABLE entries (
    position INTEGER PRIMARY KEY AUTOINCREMENT,
    stream   TEXT    NOT NULL REFERENCES streams (id),
    sequence INTEGER NOT NULL,
    line     TEXT    NOT NULL,
    UNIQUE (stream, sequence)
) STRICT;

CREATE INDEX results_by_call ON entries (stream, json_extract(line, '$.event.call'))
    WHERE json_extract(line, '$.event.call') IS NOT NULL;
