-- A position is the microsecond at which an entry was stored, raised so that each is unique. Writers take turns on this
-- one row, so positions become visible in order, and a reader that keeps a cursor misses nothing.
CREATE TABLE clock (
    position          bigint NOT NULL,
    -- How far an entry's own time has ever been behind or ahead of its position.
    longest_lag       bigint NOT NULL,
    longest_lead      bigint NOT NULL,
    partitioned_until bigint NOT NULL
);
INSERT INTO clock VALUES (0, 0, 0, 0);

CREATE TABLE streams (
    position      bigint NOT NULL UNIQUE,
    id            text COLLATE "C" PRIMARY KEY,
    namespace     text COLLATE "C" NOT NULL,
    sandbox       text   NOT NULL,
    pod_uid       text   NOT NULL,
    state         text   NOT NULL CHECK (state IN ('open', 'sealed', 'cut', 'pruned')),
    head_sequence bigint NOT NULL,
    head_hash     text   NOT NULL,
    head_position bigint NOT NULL,
    -- When it was found to be cut, if ever.
    cut_position  bigint,
    -- The latest entries that list withheld tools, if any are, and the running images.
    withheld      bigint,
    images        bigint,
    -- The signed record that stands for the entries once they are pruned.
    pruning       text
);
CREATE INDEX streams_by_namespace ON streams (namespace, position);
CREATE INDEX streams_by_pod ON streams (pod_uid);
CREATE INDEX streams_by_change ON streams (head_position);
CREATE INDEX open_streams ON streams (position) WHERE state = 'open';

-- What a call did is read from the hashed line alone. The collector adds a partition for each month.
CREATE TABLE entries (
    position bigint PRIMARY KEY,
    stream   text COLLATE "C" NOT NULL,
    sequence bigint NOT NULL,
    -- For an entry that tells more of a call: the sequence of its decision.
    call     bigint,
    line     text   NOT NULL
) PARTITION BY RANGE (position);
CREATE INDEX entries_by_stream ON entries (stream, sequence);
CREATE INDEX entries_by_call ON entries (stream, call) WHERE call IS NOT NULL;

-- The search index: a hash of each thing that a call can be found by, and the position of its decision.
CREATE TABLE terms (
    term     bigint NOT NULL,
    position bigint NOT NULL
) PARTITION BY RANGE (position);
CREATE INDEX terms_in_order ON terms (term, position);

-- How far each sink has got, and which collector is feeding it.
CREATE TABLE cursors (
    name       text   PRIMARY KEY,
    position   bigint NOT NULL,
    holder     text   NOT NULL,
    held_until bigint NOT NULL
);
