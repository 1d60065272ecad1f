"""What the table says of a pile changes what the camera reports, and can be undone."""

from referee.game import actions
from referee.game.seats import Seat
from referee.inference.rounds import RoundFinder
from referee.service.file_scoring import RoundOptions
from referee.service.round_watcher import RoundWatcher
from tests.scripted_table import ADA, CARD_PX, Table, own

WASTE = own(ADA, 0, behind=1.3)


def test_an_own_pile_gives_plays_only_while_the_table_calls_it_a_foundation():
    table = Table()
    table.show(1, WASTE, "KC", ADA)
    table.show(2, WASTE, None)
    table.show(4, WASTE, "AS", ADA)
    match = RoundOptions([Seat("Ada", (6,)), Seat("Ben", (12,))]).match()
    watcher, at = RoundWatcher(match), table.pixel(WASTE)
    snapshots = list(map(RoundFinder().see, table.snapshots(12)))

    def standing(from_step, to_step):
        for seen in snapshots[from_step:to_step]:
            watcher.see(seen)
        return [str(ruling.landing.card) for ruling in match.round(1).rulings if ruling.stands]

    assert standing(0, 60) == []
    place = round(at.real), round(at.imag)
    match.say(1, lambda o: actions.name_role(o.record, place, CARD_PX, True))
    assert standing(60, 90) == ["AS"]
    match.undo(1)
    assert standing(90, 120) == []
