BEGIN TRANSACTION;
CREATE TABLE events (
        id INTEGER PRIMARY KEY,
        match INTEGER NOT NULL REFERENCES matches,
        round INTEGER NOT NULL,
        logged_at TEXT NOT NULL,
        kind TEXT NOT NULL,
        body TEXT NOT NULL
    );
INSERT INTO "events" VALUES(1,1,1,'2026-12-30T06:42:26.363+00:00','round_started','{"seats":[{"name":"Ada","hours":[6.0],"team":null,"demon_pile":3,"id":"a1","team_id":null},{"name":"Ben","hours":[12.0],"team":null,"demon_pile":3,"id":"b2","team_id":null}],"rules":{"per_foundation_card":1,"per_demon_card":-2,"caller_bonus":10,"king_bonus":0,"false_call":-10,"misplay":0,"ties_both_score":false,"built_on_misplay_scores":true,"grace_ns":0,"race_ns":2000000000,"demon_pile":13,"by_hand":false,"ending":"rounds","rounds":5,"target":100,"gap":100,"level_finish":"share","deck_cards":52,"call":"demon","colours":[],"first_rank":1,"last_rank":13},"at_ns":0,"countdown_ns":0,"watched":true,"found":true}');
INSERT INTO "events" VALUES(2,1,1,'2026-12-30T06:42:26.364+00:00','landing','{"play":1,"card":{"rank":1,"suit":"S"},"player":"a1","pile":1,"window":{"after_ns":3000000000,"by_ns":3050000000},"at":[600,400],"over":null,"doubts":[],"revision":0,"card_px":100,"candidates":[]}');
INSERT INTO "events" VALUES(3,1,1,'2026-12-30T06:42:26.364+00:00','landing','{"play":2,"card":{"rank":1,"suit":"H"},"player":"b2","pile":2,"window":{"after_ns":5000000000,"by_ns":5050000000},"at":[600,90],"over":null,"doubts":[],"revision":0,"card_px":100,"candidates":[]}');
INSERT INTO "events" VALUES(4,1,1,'2026-12-30T06:42:26.364+00:00','role_named','{"at":[610,95],"card_px":100,"role":"waste"}');
INSERT INTO "events" VALUES(5,1,1,'2026-12-30T06:42:26.364+00:00','demon_pile_seen','{"player":"b2","played":[{"after_ns":4000000000,"by_ns":4050000000}],"lost_ns":20000000000,"is_empty":false,"at":[300,90],"card_px":100}');
INSERT INTO "events" VALUES(6,1,1,'2026-12-30T06:42:26.364+00:00','demon_pile_seen','{"player":"a1","played":[{"after_ns":3000000000,"by_ns":3050000000},{"after_ns":6000000000,"by_ns":6050000000},{"after_ns":9000000000,"by_ns":9050000000}],"lost_ns":null,"is_empty":true,"at":[300,700],"card_px":100}');
INSERT INTO "events" VALUES(7,1,1,'2026-12-30T06:42:26.364+00:00','called','{"player":null,"at_ns":9050000000,"pressed_ns":null,"proposed":false,"sign":"emptied"}');
INSERT INTO "events" VALUES(8,1,1,'2026-12-30T06:42:26.364+00:00','seat_removed','{"player":"b2","key":"b2"}');
INSERT INTO "events" VALUES(9,1,1,'2026-12-30T06:42:26.364+00:00','undone','{}');
INSERT INTO "events" VALUES(10,1,1,'2026-12-30T06:42:26.364+00:00','requested','{"player":"b2","left":1,"played":null,"kings":null,"went_out":false}');
INSERT INTO "events" VALUES(11,1,1,'2026-12-30T06:42:26.364+00:00','request_answered','{"player":"b2","went_out":false,"events":[{"player":"b2","left":1,"is_own":false}]}');
INSERT INTO "events" VALUES(12,1,0,'2026-12-30T06:42:26.364+00:00','aim_changed','{"slot":1,"rules":{"per_foundation_card":1,"per_demon_card":-2,"caller_bonus":10,"king_bonus":0,"false_call":-10,"misplay":0,"ties_both_score":false,"built_on_misplay_scores":true,"grace_ns":0,"race_ns":2000000000,"demon_pile":13,"by_hand":false,"ending":"rounds","rounds":1,"target":100,"gap":100,"level_finish":"share","deck_cards":52,"call":"demon","colours":[],"first_rank":1,"last_rank":13}}');
INSERT INTO "events" VALUES(13,1,1,'2026-12-30T06:42:26.365+00:00','play_added','{"play":10001,"card":{"rank":2,"suit":"S"},"player":"b2","window":{"after_ns":7000000000,"by_ns":7050000000},"at":[600,400],"card_px":100}');
INSERT INTO "events" VALUES(14,1,1,'2026-12-30T06:42:26.365+00:00','left_open','{"play":1}');
CREATE TABLE matches (id INTEGER PRIMARY KEY, started_at TEXT NOT NULL);
INSERT INTO "matches" VALUES(1,'2026-12-30T06:42:26.356+00:00');
CREATE TABLE setup (id INTEGER PRIMARY KEY CHECK (id = 1), body TEXT NOT NULL);
INSERT INTO "setup" VALUES(1,'{"source":null,"source_name":null,"centre":null,"seats":[{"name":"Ada","hours":[6.0],"team":null,"demon_pile":3,"id":"a1","team_id":null},{"name":"Ben","hours":[12.0],"team":null,"demon_pile":3,"id":"b2","team_id":null}],"rules":{"per_foundation_card":1,"per_demon_card":-2,"caller_bonus":10,"king_bonus":0,"false_call":-10,"misplay":0,"ties_both_score":false,"built_on_misplay_scores":true,"grace_ns":0,"race_ns":2000000000,"demon_pile":13,"by_hand":false,"ending":"rounds","rounds":5,"target":100,"gap":100,"level_finish":"share","deck_cards":52,"call":"demon","colours":[],"first_rank":1,"last_rank":13},"backs":{},"audited":false,"keys":{"players":null,"camera":null,"room":null,"pads":{}},"shelved":0,"wished":null,"resumed":0,"automatic":{"seats":true,"rounds":true,"counts":true,"listens":"off"},"replays_on_phones":false,"is_behind":false}');
CREATE TABLE summaries (
        match INTEGER PRIMARY KEY, last_event INTEGER NOT NULL, body TEXT NOT NULL
    );
CREATE INDEX events_by_round ON events (match, round);
CREATE TRIGGER events_never_change BEFORE UPDATE ON events
        BEGIN SELECT RAISE(ABORT, 'the log is append-only'); END;
CREATE TRIGGER events_never_go BEFORE DELETE ON events
        BEGIN SELECT RAISE(ABORT, 'the log is append-only'); END;
COMMIT;
PRAGMA user_version = 5;
