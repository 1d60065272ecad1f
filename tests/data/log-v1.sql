-- A log in format 1. Users have these, so this file never changes.
BEGIN TRANSACTION;
CREATE TABLE events (
    id INTEGER PRIMARY KEY,
    match INTEGER NOT NULL REFERENCES matches,
    round INTEGER NOT NULL,
    logged_at TEXT NOT NULL,
    kind TEXT NOT NULL,
    body TEXT NOT NULL
);
INSERT INTO "events" VALUES(1,1,1,'2026-12-25T08:05:19.815+00:00','round_started','{"seats":[{"name":"Ada","hours":[6.0]},{"name":"Ben","hours":[12.0]},{"name":"Cy","hours":[3.0]}],"rules":{"per_foundation_card":1,"per_demon_card":-2,"caller_bonus":10,"king_bonus":0,"false_call":-10,"misplay":0,"ties_both_score":false,"built_on_misplay_scores":true,"grace_ns":0,"race_ns":2000000000},"at_ns":0}');
INSERT INTO "events" VALUES(2,1,1,'2026-12-25T08:05:19.816+00:00','pile_found','{"pile":1,"top":{"rank":4,"suit":"H"}}');
INSERT INTO "events" VALUES(3,1,1,'2026-12-25T08:05:19.817+00:00','landing','{"play":1,"card":{"rank":5,"suit":"H"},"player":"Ada","pile":1,"window":{"after_ns":100000000,"by_ns":150000000},"at":[0,0],"over":null,"doubts":[],"revision":0}');
INSERT INTO "events" VALUES(4,1,1,'2026-12-25T08:05:19.818+00:00','landing','{"play":2,"card":{"rank":5,"suit":"H"},"player":"Ben","pile":1,"window":{"after_ns":300000000,"by_ns":350000000},"at":[0,0],"over":1,"doubts":[],"revision":0}');
INSERT INTO "events" VALUES(5,1,1,'2026-12-25T08:05:19.819+00:00','taken_back','{"play":2,"at_ns":800000000}');
INSERT INTO "events" VALUES(6,1,1,'2026-12-25T08:05:19.819+00:00','landing','{"play":3,"card":{"rank":1,"suit":"S"},"player":"Ben","pile":2,"window":{"after_ns":900000000,"by_ns":950000000},"at":[0,0],"over":null,"doubts":["player"],"revision":0}');
INSERT INTO "events" VALUES(7,1,1,'2026-12-25T08:05:19.820+00:00','decided','{"play":3,"player":"Cy"}');
INSERT INTO "events" VALUES(8,1,1,'2026-12-25T08:05:19.821+00:00','camera_gap','{"window":{"after_ns":2000000000,"by_ns":3000000000}}');
INSERT INTO "events" VALUES(9,1,1,'2026-12-25T08:05:19.822+00:00','false_call','{"player":"Ben"}');
INSERT INTO "events" VALUES(10,1,1,'2026-12-25T08:05:19.824+00:00','called','{"player":"Ada","at_ns":5000000000}');
INSERT INTO "events" VALUES(11,1,1,'2026-12-25T08:05:19.825+00:00','counted','{"player":"Ben","left":3}');
INSERT INTO "events" VALUES(12,1,1,'2026-12-25T08:05:19.826+00:00','counted','{"player":"Cy","left":13}');
INSERT INTO "events" VALUES(13,1,1,'2026-12-25T08:05:19.827+00:00','retracted','{"play":2}');
CREATE TABLE matches (id INTEGER PRIMARY KEY, started_at TEXT NOT NULL);
INSERT INTO "matches" VALUES(1,'2026-12-25T08:05:19.814+00:00');
CREATE INDEX events_by_round ON events (match, round);
CREATE TRIGGER events_never_change BEFORE UPDATE ON events
    BEGIN SELECT RAISE(ABORT, 'the log is append-only'); END;
CREATE TRIGGER events_never_go BEFORE DELETE ON events
    BEGIN SELECT RAISE(ABORT, 'the log is append-only'); END;
COMMIT;
PRAGMA user_version = 1;
