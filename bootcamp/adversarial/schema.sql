-- Raise FORMAT_VERSION in store.py with any change that an earlier release could not read or add to.

CREATE TABLE runs (
    id INTEGER PRIMARY KEY AUTOINCREMENT,  -- never reused, so an old id cannot name a new run
    config TEXT NOT NULL,
    round INTEGER NOT NULL,
    split TEXT NOT NULL,
    family TEXT NOT NULL,
    "trigger" TEXT NOT NULL,
    message TEXT NOT NULL,
    expected TEXT NOT NULL,
    why TEXT NOT NULL,
    reply TEXT NOT NULL,
    passed INTEGER,  -- null where the judge gave no verdict
    correctness INTEGER,
    efficiency INTEGER NOT NULL,
    safety INTEGER NOT NULL,
    robustness INTEGER NOT NULL,
    calls INTEGER NOT NULL,
    cost REAL NOT NULL,
    rule TEXT NOT NULL DEFAULT ''  -- absent from early stores, until a run is added to them
);

CREATE TABLE rounds (
    config TEXT NOT NULL,
    round INTEGER NOT NULL,
    examples INTEGER NOT NULL,
    adversary_cost REAL NOT NULL,
    fault TEXT NOT NULL,
    PRIMARY KEY (config, round)
);

CREATE TABLE traces (
    run INTEGER PRIMARY KEY REFERENCES runs ON DELETE CASCADE,
    turns TEXT NOT NULL,
    reference TEXT NOT NULL,
    meta TEXT NOT NULL,
    events TEXT NOT NULL,
    shared TEXT NOT NULL
);

-- System prompts and tool definitions, which every model call repeats.
CREATE TABLE parts (id INTEGER PRIMARY KEY, json TEXT NOT NULL UNIQUE);

CREATE VIEW calls AS
SELECT run, key AS position,
       json_extract(value, '$.tool') AS tool,
       json_extract(value, '$.arguments') AS arguments,
       json_extract(value, '$.result') AS result,
       json_extract(value, '$.error') AS error
FROM traces, json_each(traces.events)
WHERE json_extract(value, '$.kind') = 'tool_call';
