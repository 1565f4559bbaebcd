-- A gradebook as the first format has it. Never edit this: later releases must open it.
PRAGMA application_id = 1114599284;
PRAGMA user_version = 1;
BEGIN TRANSACTION;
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
INSERT INTO "attempts" VALUES(1,1,'ch71','1addbe35695a180fa5b322525e2f256fe52cfeaa163bc0445cd168dc91ac1151',0,'ada/ch71.ipynb','70288a7a65ac95e185a17af92884f47a7e839516a67495f8c8a017e081149851','',0,'{"student": "ada", "submitted_at": "2027-03-01T09:00:00+00:00", "score": 1, "weights": {"ch71-e1": 1}}',2);
INSERT INTO "attempts" VALUES(2,2,'ch71','694ec69b707f376e33401598105fc850a7ab2c0a5a44e974760e81f3a2358373',1,'bo_LATE_2_20_ch71.ipynb','94c5f1a6bd9be4639f9982c8ebbe4d7546fcd53d4fbada356826ff1a88baf5ec','',0,'{"student": "", "submitted_at": null, "score": null, "weights": {}}',3);
INSERT INTO "attempts" VALUES(3,3,'ch71','e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855',0,'cy/ch71.ipynb','96dc93aa5a12dddd6a28e7e4c1e5e884dbe34a88cbfc10e33c97696ce7513313','It is empty. Save the notebook in JupyterLab and try again.',0,'{"student": "", "submitted_at": null, "score": null, "weights": {}}',1);
CREATE TABLE collections (id INTEGER PRIMARY KEY, source TEXT NOT NULL, collected_at TEXT NOT NULL);
INSERT INTO "collections" VALUES(1,'submissions','2027-01-02T07:55:31+00:00');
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
CREATE TABLE edits (attempt INTEGER PRIMARY KEY REFERENCES attempts, cells TEXT NOT NULL);
INSERT INTO "edits" VALUES(1,'[[2, "code", "", "", ""], [3, "code", "def double(number):\n    return 2 * number", "", ""]]');
INSERT INTO "edits" VALUES(2,'[[2, "code", "", "", ""], [3, "code", "def double(number):\n    return number + 2", "", ""]]');
CREATE TABLE files (digest TEXT PRIMARY KEY, content BLOB NOT NULL);
INSERT INTO "files" VALUES('1addbe35695a180fa5b322525e2f256fe52cfeaa163bc0445cd168dc91ac1151',X'7B2263656C6C73223A205B7B2263656C6C5F74797065223A2022636F6465222C2022736F75726365223A202266726F6D206772616465727320696D706F727420636865636B227D2C207B2263656C6C5F74797065223A2022636F6465222C2022736F75726365223A2022227D2C207B2263656C6C5F74797065223A2022636F6465222C2022736F75726365223A202264656620646F75626C65286E756D626572293A5C6E2020202072657475726E2032202A206E756D626572227D2C207B2263656C6C5F74797065223A2022636F6465222C2022736F75726365223A2022636865636B285C22636837312D65315C222C20646F75626C6529227D5D2C20226D65746164617461223A207B22626F6F7463616D70223A207B2272656365697074223A207B2273747564656E74223A2022616461222C202273636F7265223A20312C20227375626D69747465645F6174223A2022323032372D30332D30315430393A30303A30302B30303A3030222C202277656967687473223A207B22636837312D6531223A20317D7D7D7D2C20226E62666F726D6174223A20347D');
INSERT INTO "files" VALUES('694ec69b707f376e33401598105fc850a7ab2c0a5a44e974760e81f3a2358373',X'7B2263656C6C73223A205B7B2263656C6C5F74797065223A2022636F6465222C2022736F75726365223A202266726F6D206772616465727320696D706F727420636865636B227D2C207B2263656C6C5F74797065223A2022636F6465222C2022736F75726365223A2022227D2C207B2263656C6C5F74797065223A2022636F6465222C2022736F75726365223A202264656620646F75626C65286E756D626572293A5C6E2020202072657475726E206E756D626572202B2032227D2C207B2263656C6C5F74797065223A2022636F6465222C2022736F75726365223A2022636865636B285C22636837312D65315C222C20646F75626C6529227D5D2C20226D65746164617461223A207B7D2C20226E62666F726D6174223A20347D');
INSERT INTO "files" VALUES('e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855',X'');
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
INSERT INTO "grades" VALUES(1,'ch71','96dc93aa5a12dddd6a28e7e4c1e5e884dbe34a88cbfc10e33c97696ce7513313','aa7dadcc554f20efd186d0b269896636c3f180c26308b2908294fd03d10d51d8',1,'[["ch71-e1", "Double", "not_attempted", true]]','{"broken": {"ch71-e1": []}, "problems": [{"cell": null, "kind": "unreadable", "message": "It is empty. Save the notebook in JupyterLab and try again."}]}');
INSERT INTO "grades" VALUES(2,'ch71','70288a7a65ac95e185a17af92884f47a7e839516a67495f8c8a017e081149851','aa7dadcc554f20efd186d0b269896636c3f180c26308b2908294fd03d10d51d8',1,'[["ch71-e1", "Double", "passed", true]]','{"broken": {"ch71-e1": []}, "problems": []}');
INSERT INTO "grades" VALUES(3,'ch71','94c5f1a6bd9be4639f9982c8ebbe4d7546fcd53d4fbada356826ff1a88baf5ec','aa7dadcc554f20efd186d0b269896636c3f180c26308b2908294fd03d10d51d8',1,'[["ch71-e1", "Double", "failed", true]]','{"broken": {"ch71-e1": [{"rule": "twice", "message": "The result is twice the number.\ngiven     66777\ngot       66779\nexpected  133554\nIt is not doubled."}]}, "problems": []}');
CREATE TABLE roster (id INTEGER PRIMARY KEY, name TEXT NOT NULL, keys TEXT NOT NULL);
CREATE TABLE scorecards (grade INTEGER PRIMARY KEY REFERENCES grades, stored TEXT NOT NULL);
INSERT INTO "scorecards" VALUES(1,'{"chapter": "ch71", "results": [{"id": "ch71-e1", "title": "Double", "status": "not_attempted", "required": true, "verdicts": [], "max_score": 1, "written": ""}], "problems": [{"cell": null, "kind": "unreadable", "message": "It is empty. Save the notebook in JupyterLab and try again."}]}');
INSERT INTO "scorecards" VALUES(2,'{"chapter": "ch71", "results": [{"id": "ch71-e1", "title": "Double", "status": "passed", "required": true, "verdicts": [{"rule": "twice", "promise": "The result is twice the number.", "status": "held", "evidence": [], "why": "", "hint": ""}], "max_score": 1, "written": ""}], "problems": []}');
INSERT INTO "scorecards" VALUES(3,'{"chapter": "ch71", "results": [{"id": "ch71-e1", "title": "Double", "status": "failed", "required": true, "verdicts": [{"rule": "twice", "promise": "The result is twice the number.", "status": "broken", "evidence": [["given", "66777"], ["got", "66779"], ["expected", "133554"]], "why": "It is not doubled.", "hint": ""}], "max_score": 1, "written": ""}], "problems": []}');
CREATE TABLE settings (name TEXT PRIMARY KEY, value NOT NULL);
INSERT INTO "settings" VALUES('seed',2487422241287454614);
CREATE TABLE sightings (
    attempt INTEGER NOT NULL REFERENCES attempts,
    collection INTEGER NOT NULL REFERENCES collections,
    PRIMARY KEY (attempt, collection)
) WITHOUT ROWID;
INSERT INTO "sightings" VALUES(1,1);
INSERT INTO "sightings" VALUES(2,1);
INSERT INTO "sightings" VALUES(3,1);
CREATE TABLE students (
    id INTEGER PRIMARY KEY,
    key TEXT NOT NULL UNIQUE,
    name TEXT NOT NULL,
    lms TEXT NOT NULL,
    lms_id TEXT NOT NULL
);
INSERT INTO "students" VALUES(1,':ada','ada','','');
INSERT INTO "students" VALUES(2,'canvas:2','bo','canvas','2');
INSERT INTO "students" VALUES(3,':cy','cy','','');
CREATE INDEX attempts_by_work ON attempts (chapter, work);
COMMIT;
