BEGIN TRANSACTION;
CREATE TABLE events (
        id INTEGER PRIMARY KEY,
        match INTEGER NOT NULL REFERENCES matches,
        round INTEGER NOT NULL,
        logged_at TEXT NOT NULL,
        kind TEXT NOT NULL,
        body TEXT NOT NULL
    );
INSERT INTO "events" VALUES(1,1,1,'2026-12-29T01:44:24.524+00:00','round_started','{"seats":[{"name":"Ada","hours":[6.0],"team":"Reds","demon_pile":null,"id":"a1","team_id":"t1"},{"name":"Ben","hours":[12.0],"team":null,"demon_pile":null,"id":"b2","team_id":null}],"rules":{"per_foundation_card":1,"per_demon_card":-2,"caller_bonus":10,"king_bonus":0,"false_call":-10,"misplay":0,"ties_both_score":false,"built_on_misplay_scores":true,"grace_ns":0,"race_ns":2000000000,"demon_pile":13,"by_hand":false,"ending":"rounds","rounds":5,"target":100,"gap":100,"level_finish":"share","deck_cards":52},"at_ns":0,"countdown_ns":0,"watched":true}');
INSERT INTO "events" VALUES(2,1,1,'2026-12-29T01:44:24.525+00:00','landing','{"play":1,"card":{"rank":1,"suit":"S"},"player":"b2","pile":1,"window":{"after_ns":100000000,"by_ns":150000000},"at":[0,0],"over":null,"doubts":["player"],"revision":0,"card_px":0,"candidates":[]}');
INSERT INTO "events" VALUES(3,1,1,'2026-12-29T01:44:24.525+00:00','landing','{"play":2,"card":{"rank":3,"suit":"S"},"player":"b2","pile":1,"window":{"after_ns":2000000000,"by_ns":2050000000},"at":[0,0],"over":null,"doubts":["card"],"revision":0,"card_px":0,"candidates":[]}');
INSERT INTO "events" VALUES(4,1,1,'2026-12-29T01:44:24.525+00:00','landing','{"play":3,"card":{"rank":3,"suit":"S"},"player":"a1","pile":1,"window":{"after_ns":4000000000,"by_ns":4050000000},"at":[0,0],"over":null,"doubts":["touch"],"revision":0,"card_px":0,"candidates":[]}');
INSERT INTO "events" VALUES(5,1,1,'2026-12-29T01:44:24.526+00:00','called','{"player":"b2","at_ns":5000000000,"pressed_ns":null,"proposed":false}');
INSERT INTO "events" VALUES(6,1,1,'2026-12-29T01:44:24.528+00:00','counted','{"player":"a1","left":4}');
INSERT INTO "events" VALUES(7,1,1,'2026-12-29T01:44:24.529+00:00','false_call','{"player":"b2","clears_counts":true}');
INSERT INTO "events" VALUES(8,1,1,'2026-12-29T01:44:24.530+00:00','undone','{}');
INSERT INTO "events" VALUES(9,1,1,'2026-12-29T01:44:24.531+00:00','redone','{}');
INSERT INTO "events" VALUES(10,1,1,'2026-12-29T01:44:24.532+00:00','called','{"player":"a1","at_ns":9000000000,"pressed_ns":null,"proposed":false}');
INSERT INTO "events" VALUES(11,1,1,'2026-12-29T01:44:24.533+00:00','owner_named','{"play":1,"owner":"a1"}');
INSERT INTO "events" VALUES(12,1,1,'2026-12-29T01:44:24.534+00:00','card_named','{"play":2,"card":{"rank":2,"suit":"S"}}');
INSERT INTO "events" VALUES(13,1,1,'2026-12-29T01:44:24.536+00:00','answered','{"play":3,"doubt":"touch","yes":false,"stop_ns":null}');
INSERT INTO "events" VALUES(14,1,1,'2026-12-29T01:44:24.537+00:00','ruled','{"play":2,"scores":true}');
INSERT INTO "events" VALUES(15,1,1,'2026-12-29T01:44:24.539+00:00','together','{"events":[{"play":2,"scores":true},{"play":2,"owner":"b2"}]}');
INSERT INTO "events" VALUES(16,1,1,'2026-12-29T01:44:24.540+00:00','counted','{"player":"b2","left":2}');
INSERT INTO "events" VALUES(17,1,1,'2026-12-29T01:44:24.542+00:00','counted','{"player":"b2","left":null}');
INSERT INTO "events" VALUES(18,1,1,'2026-12-29T01:44:24.543+00:00','counted','{"player":"b2","left":3}');
INSERT INTO "events" VALUES(19,1,1,'2026-12-29T01:44:24.545+00:00','tallied','{"player":"b2","what":"false_calls","count":0}');
INSERT INTO "events" VALUES(20,1,0,'2026-12-29T01:44:24.545+00:00','renamed','{"id":"a1","name":"Adah"}');
INSERT INTO "events" VALUES(21,1,2,'2026-12-29T01:44:24.549+00:00','round_started','{"seats":[{"name":"Adah","hours":[6.0],"team":"Reds","demon_pile":null,"id":"a1","team_id":"t1"},{"name":"Ben","hours":[12.0],"team":null,"demon_pile":null,"id":"b2","team_id":null}],"rules":{"per_foundation_card":1,"per_demon_card":-2,"caller_bonus":10,"king_bonus":0,"false_call":-10,"misplay":0,"ties_both_score":false,"built_on_misplay_scores":true,"grace_ns":0,"race_ns":2000000000,"demon_pile":13,"by_hand":false,"ending":"rounds","rounds":5,"target":100,"gap":100,"level_finish":"share","deck_cards":52},"at_ns":0,"countdown_ns":0,"watched":true}');
INSERT INTO "events" VALUES(22,1,0,'2026-12-29T01:44:24.550+00:00','round_cancelled','{"slot":2,"cancelled":true}');
INSERT INTO "events" VALUES(23,1,0,'2026-12-29T01:44:24.550+00:00','match_ended','{"slot":1}');
INSERT INTO "events" VALUES(24,1,0,'2026-12-29T01:44:24.551+00:00','match_titled','{"title":"Boxing Day"}');
INSERT INTO "events" VALUES(25,1,0,'2026-12-29T01:44:24.552+00:00','match_deleted','{"deleted":true}');
INSERT INTO "events" VALUES(26,1,0,'2026-12-29T01:44:24.552+00:00','match_deleted','{"deleted":false}');
INSERT INTO "events" VALUES(27,1,1,'2026-12-29T01:44:24.553+00:00','seats_changed','{"seats":[{"name":"Ada","hours":[6.5],"team":"Reds","demon_pile":null,"id":"a1","team_id":"t1"},{"name":"Ben","hours":[12.0],"team":null,"demon_pile":null,"id":"b2","team_id":null}]}');
INSERT INTO "events" VALUES(28,1,1,'2026-12-29T01:44:24.554+00:00','play_resumed','{}');
INSERT INTO "events" VALUES(29,1,1,'2026-12-29T01:44:24.555+00:00','called','{"player":null,"at_ns":9000000000,"pressed_ns":9100000000,"proposed":true,"sign":"heard"}');
INSERT INTO "events" VALUES(30,1,1,'2026-12-29T01:44:24.556+00:00','camera_counted','{"player":"a1","events":[{"player":"b2","left":3}]}');
CREATE TABLE matches (id INTEGER PRIMARY KEY, started_at TEXT NOT NULL);
INSERT INTO "matches" VALUES(1,'2026-12-29T01:44:24.522+00:00');
CREATE TABLE setup (id INTEGER PRIMARY KEY CHECK (id = 1), body TEXT NOT NULL);
INSERT INTO "setup" VALUES(1,'{"source":null,"source_name":null,"centre":null,"seats":[{"name":"Adah","hours":[6.0],"team":"Reds","demon_pile":null,"id":"a1","team_id":"t1"},{"name":"Ben","hours":[12.0],"team":null,"demon_pile":null,"id":"b2","team_id":null}],"rules":{"per_foundation_card":1,"per_demon_card":-2,"caller_bonus":10,"king_bonus":0,"false_call":-10,"misplay":0,"ties_both_score":false,"built_on_misplay_scores":true,"grace_ns":0,"race_ns":2000000000,"demon_pile":13,"by_hand":false,"ending":"rounds","rounds":5,"target":100,"gap":100,"level_finish":"share","deck_cards":52},"backs":{},"audited":false,"keys":{"players":"k","camera":null,"pads":{"p":"a1"}},"shelved":0,"wished":null,"resumed":1,"automatic":{"seats":true,"rounds":true,"counts":false,"listens":"computer"},"replays_on_phones":true}');
CREATE TABLE summaries (
        match INTEGER PRIMARY KEY, last_event INTEGER NOT NULL, body TEXT NOT NULL
    );
CREATE INDEX events_by_round ON events (match, round);
CREATE TRIGGER events_never_change BEFORE UPDATE ON events
        BEGIN SELECT RAISE(ABORT, 'the log is append-only'); END;
CREATE TRIGGER events_never_go BEFORE DELETE ON events
        BEGIN SELECT RAISE(ABORT, 'the log is append-only'); END;
COMMIT;
PRAGMA user_version = 3;
