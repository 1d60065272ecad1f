BEGIN TRANSACTION;
CREATE TABLE events (
        id INTEGER PRIMARY KEY,
        match INTEGER NOT NULL REFERENCES matches,
        round INTEGER NOT NULL,
        logged_at TEXT NOT NULL,
        kind TEXT NOT NULL,
        body TEXT NOT NULL
    );
INSERT INTO "events" VALUES(1,1,1,'2026-12-29T01:35:23.323+00:00','round_started','{"seats":[{"name":"Ada","hours":[6.0],"team":null,"demon_pile":null},{"name":"ada","hours":[12.0],"team":null,"demon_pile":null},{"name":"Ben","hours":[3.0],"team":null,"demon_pile":null}],"rules":{"per_foundation_card":1,"per_demon_card":-2,"caller_bonus":10,"king_bonus":0,"false_call":10,"misplay":0,"ties_both_score":false,"built_on_misplay_scores":true,"grace_ns":0,"race_ns":2000000000,"demon_pile":13,"by_hand":false,"ending":"rounds","rounds":3,"target":100,"gap":100,"level_finish":"share"},"at_ns":0,"countdown_ns":0,"watched":true}');
INSERT INTO "events" VALUES(2,1,1,'2026-12-29T01:35:23.324+00:00','landing','{"play":1,"card":{"rank":1,"suit":"S"},"player":"Ada","pile":1,"window":{"after_ns":100000000,"by_ns":150000000},"at":[0,0],"over":null,"doubts":[],"revision":0,"card_px":0,"candidates":[]}');
INSERT INTO "events" VALUES(3,1,1,'2026-12-29T01:35:23.324+00:00','landing','{"play":2,"card":{"rank":2,"suit":"S"},"player":"ada","pile":1,"window":{"after_ns":1000000000,"by_ns":1050000000},"at":[0,0],"over":null,"doubts":[],"revision":0,"card_px":0,"candidates":[]}');
INSERT INTO "events" VALUES(4,1,1,'2026-12-29T01:35:23.325+00:00','landing','{"play":3,"card":{"rank":2,"suit":"S"},"player":"Ben","pile":1,"window":{"after_ns":1200000000,"by_ns":1250000000},"at":[0,0],"over":null,"doubts":["player"],"revision":0,"card_px":0,"candidates":[]}');
INSERT INTO "events" VALUES(5,1,1,'2026-12-29T01:35:23.325+00:00','landing','{"play":4,"card":{"rank":9,"suit":"H"},"player":"Ben","pile":1,"window":{"after_ns":3000000000,"by_ns":3050000000},"at":[0,0],"over":null,"doubts":["player"],"revision":0,"card_px":0,"candidates":[]}');
INSERT INTO "events" VALUES(6,1,1,'2026-12-29T01:35:23.325+00:00','landing','{"play":5,"card":{"rank":3,"suit":"S"},"player":"Ada","pile":1,"window":{"after_ns":7000000000,"by_ns":7050000000},"at":[0,0],"over":null,"doubts":[],"revision":0,"card_px":0,"candidates":[]}');
INSERT INTO "events" VALUES(7,1,1,'2026-12-29T01:35:23.325+00:00','called','{"player":"Ben","at_ns":5000000000,"pressed_ns":null,"proposed":false}');
INSERT INTO "events" VALUES(8,1,1,'2026-12-29T01:35:23.326+00:00','counted','{"player":"Ada","left":44}');
INSERT INTO "events" VALUES(9,1,1,'2026-12-29T01:35:23.327+00:00','false_call','{"player":"Ben"}');
INSERT INTO "events" VALUES(10,1,1,'2026-12-29T01:35:23.328+00:00','called','{"player":"ada","at_ns":9000000000,"pressed_ns":null,"proposed":false}');
INSERT INTO "events" VALUES(11,1,1,'2026-12-29T01:35:23.329+00:00','counted','{"player":"Ben","left":2}');
INSERT INTO "events" VALUES(12,1,1,'2026-12-29T01:35:23.330+00:00','decided','{"play":2,"player":"ada"}');
INSERT INTO "events" VALUES(13,1,1,'2026-12-29T01:35:23.330+00:00','decided','{"play":3,"player":"Ada"}');
INSERT INTO "events" VALUES(14,1,1,'2026-12-29T01:35:23.331+00:00','decided','{"play":4,"player":"Ben"}');
INSERT INTO "events" VALUES(15,1,1,'2026-12-29T01:35:23.332+00:00','together','{"events":[{"play":5,"player":"Ada"}]}');
INSERT INTO "events" VALUES(16,1,1,'2026-12-29T01:35:23.333+00:00','called','{"player":"ada","at_ns":6000000000,"pressed_ns":9000000000,"proposed":false}');
INSERT INTO "events" VALUES(17,1,2,'2026-12-29T01:35:23.333+00:00','round_started','{"seats":[{"name":"Ada","hours":[6.0],"team":null,"demon_pile":null},{"name":"ada","hours":[12.0],"team":null,"demon_pile":null},{"name":"Benedict","hours":[3.0],"team":null,"demon_pile":null}],"rules":{"per_foundation_card":1,"per_demon_card":-2,"caller_bonus":10,"king_bonus":0,"false_call":10,"misplay":0,"ties_both_score":false,"built_on_misplay_scores":true,"grace_ns":0,"race_ns":2000000000,"demon_pile":13,"by_hand":false,"ending":"rounds","rounds":3,"target":100,"gap":100,"level_finish":"share"},"at_ns":0,"countdown_ns":0,"watched":false}');
INSERT INTO "events" VALUES(18,1,2,'2026-12-29T01:35:23.334+00:00','called','{"player":"Ada","at_ns":0,"pressed_ns":null,"proposed":false}');
INSERT INTO "events" VALUES(19,1,2,'2026-12-29T01:35:23.334+00:00','together','{"events":[{"player":"Ada","what":"played","count":9},{"player":"ada","what":"played","count":8},{"player":"Benedict","what":"played","count":7}]}');
INSERT INTO "events" VALUES(20,1,2,'2026-12-29T01:35:23.335+00:00','together','{"events":[{"player":"ada","left":1},{"player":"Benedict","left":2}]}');
INSERT INTO "events" VALUES(21,1,3,'2026-12-29T01:35:23.336+00:00','round_started','{"seats":[{"name":"Ada","hours":[6.0],"team":"Reds","demon_pile":null},{"name":"ada","hours":[12.0],"team":"Blues","demon_pile":null},{"name":"Benedict","hours":[3.0],"team":"Blues","demon_pile":null}],"rules":{"per_foundation_card":1,"per_demon_card":-2,"caller_bonus":10,"king_bonus":0,"false_call":10,"misplay":0,"ties_both_score":false,"built_on_misplay_scores":true,"grace_ns":0,"race_ns":2000000000,"demon_pile":13,"by_hand":false,"ending":"rounds","rounds":3,"target":100,"gap":100,"level_finish":"share"},"at_ns":0,"countdown_ns":0,"watched":false}');
INSERT INTO "events" VALUES(22,1,3,'2026-12-29T01:35:23.336+00:00','called','{"player":"Ada","at_ns":0,"pressed_ns":null,"proposed":false}');
INSERT INTO "events" VALUES(23,1,3,'2026-12-29T01:35:23.337+00:00','together','{"events":[{"player":"Ada","what":"played","count":5},{"player":"ada","what":"played","count":20},{"player":"Benedict","what":"played","count":6}]}');
INSERT INTO "events" VALUES(24,1,3,'2026-12-29T01:35:23.337+00:00','together','{"events":[{"player":"ada","left":1},{"player":"Benedict","left":1}]}');
INSERT INTO "events" VALUES(25,2,1,'2026-12-29T01:35:23.339+00:00','round_started','{"seats":[{"name":"Ada","hours":[6.0],"team":null,"demon_pile":null},{"name":"ada","hours":[12.0],"team":null,"demon_pile":null},{"name":"Ben","hours":[3.0],"team":null,"demon_pile":null}],"rules":{"per_foundation_card":1,"per_demon_card":-2,"caller_bonus":0,"king_bonus":0,"false_call":-10,"misplay":0,"ties_both_score":false,"built_on_misplay_scores":true,"grace_ns":0,"race_ns":2000000000,"demon_pile":10,"by_hand":true,"ending":"target","rounds":5,"target":75,"gap":100,"level_finish":"share"},"at_ns":0,"countdown_ns":0,"watched":false}');
INSERT INTO "events" VALUES(26,2,1,'2026-12-29T01:35:23.339+00:00','called','{"player":"Ada","at_ns":0,"pressed_ns":null,"proposed":false}');
INSERT INTO "events" VALUES(27,2,1,'2026-12-29T01:35:23.340+00:00','together','{"events":[{"player":"Ada","what":"played","count":45},{"player":"ada","what":"played","count":3},{"player":"Ben","what":"played","count":4}]}');
INSERT INTO "events" VALUES(28,2,1,'2026-12-29T01:35:23.340+00:00','together','{"events":[{"player":"ada","left":12},{"player":"Ben","left":0}]}');
INSERT INTO "events" VALUES(29,2,2,'2026-12-29T01:35:23.341+00:00','round_started','{"seats":[{"name":"Ada","hours":[6.0],"team":null,"demon_pile":null},{"name":"ada","hours":[12.0],"team":null,"demon_pile":null},{"name":"Ben","hours":[3.0],"team":null,"demon_pile":null}],"rules":{"per_foundation_card":1,"per_demon_card":-2,"caller_bonus":0,"king_bonus":0,"false_call":-10,"misplay":0,"ties_both_score":false,"built_on_misplay_scores":true,"grace_ns":0,"race_ns":2000000000,"demon_pile":10,"by_hand":true,"ending":"target","rounds":5,"target":75,"gap":100,"level_finish":"share"},"at_ns":0,"countdown_ns":0,"watched":false}');
INSERT INTO "events" VALUES(30,2,2,'2026-12-29T01:35:23.341+00:00','called','{"player":"Ada","at_ns":0,"pressed_ns":null,"proposed":false}');
INSERT INTO "events" VALUES(31,2,2,'2026-12-29T01:35:23.342+00:00','together','{"events":[{"player":"Ada","what":"played","count":10},{"player":"ada","what":"played","count":11},{"player":"Ben","what":"played","count":12}]}');
INSERT INTO "events" VALUES(32,2,2,'2026-12-29T01:35:23.342+00:00','counted','{"player":"ada","left":5}');
CREATE TABLE matches (id INTEGER PRIMARY KEY, started_at TEXT NOT NULL);
INSERT INTO "matches" VALUES(1,'2026-12-29T01:35:23.322+00:00');
INSERT INTO "matches" VALUES(2,'2026-12-29T01:35:23.338+00:00');
CREATE TABLE setup (id INTEGER PRIMARY KEY CHECK (id = 1), body TEXT NOT NULL);
INSERT INTO "setup" VALUES(1,'{"source":"none","source_name":null,"centre":null,"seats":[{"name":"Ada","hours":[6.0],"team":null,"demon_pile":null},{"name":"ada","hours":[12.0],"team":null,"demon_pile":null},{"name":"Ben","hours":[3.0],"team":null,"demon_pile":null}],"rules":{"per_foundation_card":1,"per_demon_card":-2,"caller_bonus":0,"king_bonus":0,"false_call":-10,"misplay":0,"ties_both_score":false,"built_on_misplay_scores":true,"grace_ns":0,"race_ns":2000000000,"demon_pile":10,"by_hand":true,"ending":"target","rounds":5,"target":75,"gap":100,"level_finish":"share"},"backs":{},"audited":false,"keys":{"players":"k","camera":null,"pads":{"p":"ada"}},"shelved":0,"wished":null}');
CREATE INDEX events_by_round ON events (match, round);
CREATE TRIGGER events_never_change BEFORE UPDATE ON events
        BEGIN SELECT RAISE(ABORT, 'the log is append-only'); END;
CREATE TRIGGER events_never_go BEFORE DELETE ON events
        BEGIN SELECT RAISE(ABORT, 'the log is append-only'); END;
COMMIT;
PRAGMA user_version = 2;
