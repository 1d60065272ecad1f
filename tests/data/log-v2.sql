-- A log in format 2. Users have these, so this file never changes.
BEGIN TRANSACTION;
CREATE TABLE events (
        id INTEGER PRIMARY KEY,
        match INTEGER NOT NULL REFERENCES matches,
        round INTEGER NOT NULL,
        logged_at TEXT NOT NULL,
        kind TEXT NOT NULL,
        body TEXT NOT NULL
    );
INSERT INTO "events" VALUES(1,1,1,'2026-12-25T17:13:14.312+00:00','round_started','{"seats":[{"name":"Ada","hours":[6.0],"team":"Reds","demon_pile":null},{"name":"Ben","hours":[10.0],"team":null,"demon_pile":null},{"name":"Zoë","hours":[2.0,4.0],"team":"Reds","demon_pile":11}],"rules":{"per_foundation_card":1,"per_demon_card":-2,"caller_bonus":10,"king_bonus":5,"false_call":-10,"misplay":0,"ties_both_score":false,"built_on_misplay_scores":true,"grace_ns":0,"race_ns":2000000000,"demon_pile":13,"by_hand":false,"ending":"gap","rounds":5,"target":100,"gap":40,"level_finish":"play-on"},"at_ns":1000000000,"countdown_ns":3000000000,"watched":true}');
INSERT INTO "events" VALUES(2,1,1,'2026-12-25T17:13:14.312+00:00','landing','{"play":1,"card":{"rank":1,"suit":"S"},"player":"Ben","pile":1,"window":{"after_ns":5000000000,"by_ns":5100000000},"at":[400,300],"over":null,"doubts":[],"revision":0,"card_px":130,"candidates":[]}');
INSERT INTO "events" VALUES(3,1,1,'2026-12-25T17:13:14.312+00:00','challenged','{"play":1,"player":"Ada"}');
INSERT INTO "events" VALUES(4,1,1,'2026-12-25T17:13:14.312+00:00','together','{"events":[{"play":1,"player":"Ada"}]}');
INSERT INTO "events" VALUES(5,1,1,'2026-12-25T17:13:14.312+00:00','added','{"player":"Ben","cards":1}');
INSERT INTO "events" VALUES(6,1,1,'2026-12-25T17:13:14.312+00:00','called','{"player":"Ada","at_ns":8000000000,"pressed_ns":9000000000,"proposed":true}');
INSERT INTO "events" VALUES(7,1,1,'2026-12-25T17:13:14.312+00:00','together','{"events":[{"player":"Ben","left":3},{"player":"Zoë","left":2}]}');
INSERT INTO "events" VALUES(8,1,1,'2026-12-25T17:13:14.312+00:00','counted','{"player":"Ben","left":9}');
INSERT INTO "events" VALUES(9,1,1,'2026-12-25T17:13:14.312+00:00','undone','{}');
INSERT INTO "events" VALUES(10,1,1,'2026-12-25T17:13:14.312+00:00','tallied','{"player":"Ada","what":"kings","count":1}');
INSERT INTO "events" VALUES(11,1,1,'2026-12-25T17:13:14.312+00:00','together','{"events":[{"player":"Zoë","what":"played","count":5},{"player":"Ada","what":"played","count":1}]}');
CREATE TABLE matches (id INTEGER PRIMARY KEY, started_at TEXT NOT NULL);
INSERT INTO "matches" VALUES(1,'2026-12-25T17:13:14.309+00:00');
CREATE TABLE setup (id INTEGER PRIMARY KEY CHECK (id = 1), body TEXT NOT NULL);
INSERT INTO "setup" VALUES(1,'{"source":"camera:Webcam","source_name":"Webcam","centre":[[0.2,0.1],[0.8,0.1],[0.8,0.9],[0.2,0.9]],"seats":[{"name":"Ada","hours":[6.0],"team":"Reds","demon_pile":null},{"name":"Ben","hours":[10.0],"team":null,"demon_pile":null},{"name":"Zoë","hours":[2.0,4.0],"team":"Reds","demon_pile":11}],"rules":{"per_foundation_card":1,"per_demon_card":-2,"caller_bonus":10,"king_bonus":5,"false_call":-10,"misplay":0,"ties_both_score":false,"built_on_misplay_scores":true,"grace_ns":0,"race_ns":2000000000,"demon_pile":13,"by_hand":false,"ending":"gap","rounds":5,"target":100,"gap":40,"level_finish":"play-on"},"backs":{"Ada":"iVBORw0KGgoAAAANSUhEUgAAADwAAABUCAIAAABROcMSAAAAW0lEQVRo3u3OMQ0AMAgAMJgQbmQjdTYgaRU0qyeueXGQtLS0tLS0tLS0tLS0tLS0tLS0tLS0tLS0tLS0tLS0tLS0tLS0tLS0tLS0tLS0tLS0tLS0tLS0tLT0Fh8WBQGOXoBoSwAAAABJRU5ErkJggg=="},"audited":false,"keys":{"players":"a","camera":"b","pads":{"c":"Ada"}},"shelved":0}');
CREATE INDEX events_by_round ON events (match, round);
CREATE TRIGGER events_never_change BEFORE UPDATE ON events
        BEGIN SELECT RAISE(ABORT, 'the log is append-only'); END;
CREATE TRIGGER events_never_go BEFORE DELETE ON events
        BEGIN SELECT RAISE(ABORT, 'the log is append-only'); END;
COMMIT;
PRAGMA user_version = 2;
