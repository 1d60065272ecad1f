import pytest

from referee.errors import RefereeError
from referee.game.rules import Rules
from referee.store.house_rules import rules_named


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_changes_a_preset(tmp_path, encoding):
    text = "# Chez Zoë\r\ngrace_seconds = 0.5\r\npreset = 'flat'\r\nties_both_score = true"
    (path := tmp_path / "ours.toml").write_bytes(text.encode(encoding))
    assert rules_named(str(path)) == Rules(caller_bonus=0, ties_both_score=True, grace_ns=5 * 10**8)


@pytest.mark.parametrize(
    ("line", "complaint"),
    [
        ("caler_bonus = 5", "line 2: there is no rule called 'caler_bonus'. Did you mean caller"),
        ("misplay = true", "line 2: misplay cannot be True"),
        ("misplay = 1.5", "line 2: misplay cannot be 1.5"),
        ("ties_both_score = 'yes'", "line 2: ties_both_score cannot"),
        ("race_seconds = nan", "line 2: race_seconds cannot"),
        ("preset = 'snap'", "line 2: There are no rules called 'snap'"),
        ("[rules]", "line 2: there is no rule called 'rules'"),
        ("king_bonus = 2", "line 2"),
    ],
)
def test_a_mistake_is_named_with_its_line(tmp_path, line, complaint):
    (path := tmp_path / "ours.toml").write_text(f"king_bonus = 1\n{line}\n")
    with pytest.raises(RefereeError, match=complaint):
        rules_named(str(path))
