"""The gradebook's tables. A change is a new step at the end, so that every older file opens."""

APPLICATION_ID = 0x426F6F74  # "Boot"

_FIRST = """
CREATE TABLE settings (name TEXT PRIMARY KEY, value NOT NULL);

-- `key` is the LMS's id where there is one, and otherwise the name without its letter case.
CREATE TABLE students (
    id INTEGER PRIMARY KEY,
    key TEXT NOT NULL UNIQUE,
    name TEXT NOT NULL,
    lms TEXT NOT NULL,
    lms_id TEXT NOT NULL
);

CREATE TABLE files (digest TEXT PRIMARY KEY, content BLOB NOT NULL);

-- One reading of one whole source. The time is ISO 8601, in UTC.
CREATE TABLE collections (id INTEGER PRIMARY KEY, source TEXT NOT NULL, collected_at TEXT NOT NULL);

-- The verdicts on some cells' text (`work`) under some rules (`fingerprint`), without weights.
-- `outline` holds each exercise's status and `findings` what an export says about it.
CREATE TABLE grades (
    id INTEGER PRIMARY KEY,
    chapter TEXT NOT NULL,
    work TEXT NOT NULL,
    fingerprint TEXT NOT NULL,
    reusable INTEGER NOT NULL,
    outline TEXT NOT NULL,
    findings TEXT NOT NULL,
    UNIQUE (chapter, work, fingerprint)
);

CREATE TABLE scorecards (grade INTEGER PRIMARY KEY REFERENCES grades, stored TEXT NOT NULL);

-- `chapter` is empty when unknown. `digest` has no row in `files` when nothing could be read.
CREATE TABLE attempts (
    id INTEGER PRIMARY KEY,
    student INTEGER NOT NULL REFERENCES students,
    chapter TEXT NOT NULL,
    digest TEXT NOT NULL,
    late INTEGER NOT NULL,
    origin TEXT NOT NULL,
    work TEXT NOT NULL,
    cause TEXT NOT NULL,
    untouched INTEGER NOT NULL,
    receipt TEXT NOT NULL,
    grade INTEGER REFERENCES grades,
    UNIQUE (student, digest, late, chapter)
);

CREATE INDEX attempts_by_work ON attempts (chapter, work);

-- A readable attempt's cells that were not the starter's, so that its outputs need no second
-- reading. `cells` is a JSON list of [number, kind, source, id, role].
CREATE TABLE edits (attempt INTEGER PRIMARY KEY REFERENCES attempts, cells TEXT NOT NULL);

CREATE TABLE sightings (
    attempt INTEGER NOT NULL REFERENCES attempts,
    collection INTEGER NOT NULL REFERENCES collections,
    PRIMARY KEY (attempt, collection)
) WITHOUT ROWID;

-- `keys` is a JSON list of [kind, value].
CREATE TABLE roster (id INTEGER PRIMARY KEY, name TEXT NOT NULL, keys TEXT NOT NULL);

-- Overrides, comments, points for written answers and extensions. Rows are only ever added.
CREATE TABLE decisions (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL,
    lms TEXT NOT NULL,
    lms_id TEXT NOT NULL,
    chapter TEXT NOT NULL,
    kind TEXT NOT NULL,
    value TEXT NOT NULL,
    question TEXT NOT NULL,
    reason TEXT NOT NULL,
    made_at TEXT NOT NULL
);
"""

_SECOND = """
-- `key` becomes `Sender.key`. `aliases` is a JSON list.
ALTER TABLE students ADD section TEXT NOT NULL DEFAULT '';
ALTER TABLE students ADD aliases TEXT NOT NULL DEFAULT '[]';
UPDATE students SET key = sender_key(name, lms, lms_id);

ALTER TABLE decisions ADD section TEXT NOT NULL DEFAULT '';
ALTER TABLE decisions ADD aliases TEXT NOT NULL DEFAULT '[]';
ALTER TABLE decisions ADD work TEXT NOT NULL DEFAULT '';

-- The evidence of when an attempt came, and of whose it is: see `HandIn` and `Attempt`.
-- An attempt with no sightings was a misreading of its source, which a later one has replaced.
ALTER TABLE attempts ADD sent TEXT;
ALTER TABLE attempts ADD by_git INTEGER NOT NULL DEFAULT 0;
ALTER TABLE attempts ADD weak INTEGER NOT NULL DEFAULT 0;
ALTER TABLE attempts ADD within TEXT NOT NULL DEFAULT '';
ALTER TABLE attempts ADD inner_name TEXT NOT NULL DEFAULT '';
ALTER TABLE attempts ADD downloaded TEXT;
ALTER TABLE attempts ADD first_dated TEXT;
ALTER TABLE attempts ADD assignment TEXT NOT NULL DEFAULT '';

CREATE INDEX sightings_by_collection ON sightings (collection);

CREATE TABLE sheet_times (
    who TEXT NOT NULL,
    sent TEXT NOT NULL,
    saved TEXT NOT NULL,
    given TEXT NOT NULL,
    chapter TEXT NOT NULL,
    PRIMARY KEY (who, sent)
);

-- The next command weighs the stored work under the new rules, and says what that changes.
INSERT INTO settings SELECT 'upgraded', 'true' WHERE EXISTS (SELECT 1 FROM attempts);
"""

STEPS = (_FIRST, _SECOND)
"""A file's format version, in `PRAGMA user_version`, is the number of steps that it has had."""
