BEGIN TRANSACTION;
CREATE TABLE events (
        id INTEGER PRIMARY KEY,
        match INTEGER NOT NULL REFERENCES matches,
        round INTEGER NOT NULL,
        logged_at TEXT NOT NULL,
        kind TEXT NOT NULL,
        body TEXT NOT NULL
    );
INSERT INTO "events" VALUES(1,1,1,'2026-12-29T16:16:31.299+00:00','round_started','{"seats":[{"name":"Ada","hours":[6.0],"team":null,"demon_pile":null,"id":"a1","team_id":null},{"name":"Ben","hours":[12.0],"team":null,"demon_pile":null,"id":"b2","team_id":null}],"rules":{"per_foundation_card":1,"per_demon_card":-2,"caller_bonus":0,"king_bonus":5,"false_call":-10,"misplay":0,"ties_both_score":false,"built_on_misplay_scores":true,"grace_ns":0,"race_ns":2000000000,"demon_pile":10,"by_hand":false,"ending":"target","rounds":5,"target":99,"gap":100,"level_finish":"share","deck_cards":40,"call":"ligretto","colours":["B","R","Y","G","O","P"],"first_rank":12,"last_rank":10},"at_ns":0,"countdown_ns":0,"watched":true,"found":false}');
INSERT INTO "events" VALUES(2,1,1,'2026-12-29T16:16:31.299+00:00','landing','{"play":1,"card":{"rank":12,"suit":"P"},"player":"a1","pile":1,"window":{"after_ns":3000000000,"by_ns":3050000000},"at":[0,0],"over":null,"doubts":[],"revision":0,"card_px":0,"candidates":[]}');
INSERT INTO "events" VALUES(3,1,1,'2026-12-29T16:16:31.299+00:00','landing','{"play":2,"card":{"rank":11,"suit":"P"},"player":"b2","pile":1,"window":{"after_ns":6000000000,"by_ns":6050000000},"at":[0,0],"over":null,"doubts":[],"revision":0,"card_px":0,"candidates":[]}');
INSERT INTO "events" VALUES(4,1,1,'2026-12-29T16:16:31.299+00:00','landing','{"play":3,"card":{"rank":10,"suit":"O"},"player":"a1","pile":1,"window":{"after_ns":9000000000,"by_ns":9050000000},"at":[0,0],"over":null,"doubts":[],"revision":0,"card_px":0,"candidates":[]}');
INSERT INTO "events" VALUES(5,1,1,'2026-12-29T16:16:31.299+00:00','card_named','{"play":3,"card":{"rank":10,"suit":"P"}}');
INSERT INTO "events" VALUES(6,1,1,'2026-12-29T16:16:31.299+00:00','called','{"player":"a1","at_ns":20000000000,"pressed_ns":null,"proposed":false,"sign":null}');
INSERT INTO "events" VALUES(7,1,1,'2026-12-29T16:16:31.299+00:00','counted','{"player":"b2","left":3}');
CREATE TABLE matches (id INTEGER PRIMARY KEY, started_at TEXT NOT NULL);
INSERT INTO "matches" VALUES(1,'2026-12-29T16:16:31.298+00:00');
CREATE TABLE setup (id INTEGER PRIMARY KEY CHECK (id = 1), body TEXT NOT NULL);
INSERT INTO "setup" VALUES(1,'{"source":null,"source_name":null,"centre":null,"seats":[{"name":"Ada","hours":[6.0],"team":null,"demon_pile":null,"id":"a1","team_id":null},{"name":"Ben","hours":[12.0],"team":null,"demon_pile":null,"id":"b2","team_id":null}],"rules":{"per_foundation_card":1,"per_demon_card":-2,"caller_bonus":0,"king_bonus":5,"false_call":-10,"misplay":0,"ties_both_score":false,"built_on_misplay_scores":true,"grace_ns":0,"race_ns":2000000000,"demon_pile":10,"by_hand":false,"ending":"target","rounds":5,"target":99,"gap":100,"level_finish":"share","deck_cards":40,"call":"ligretto","colours":["B","R","Y","G","O","P"],"first_rank":12,"last_rank":10},"backs":{},"audited":false,"keys":{"players":null,"camera":null,"room":null,"pads":{}},"shelved":0,"wished":null,"resumed":0,"automatic":{"seats":true,"rounds":true,"counts":true,"listens":"off"},"replays_on_phones":false}');
CREATE TABLE summaries (
        match INTEGER PRIMARY KEY, last_event INTEGER NOT NULL, body TEXT NOT NULL
    );
CREATE INDEX events_by_round ON events (match, round);
CREATE TRIGGER events_never_change BEFORE UPDATE ON events
        BEGIN SELECT RAISE(ABORT, 'the log is append-only'); END;
CREATE TRIGGER events_never_go BEFORE DELETE ON events
        BEGIN SELECT RAISE(ABORT, 'the log is append-only'); END;
COMMIT;
PRAGMA user_version = 4;
