import pytest

from referee.capture.timestamps import TimestampMender

STEP, HOUR = 40_000_000, 3600 * 10**9
TRUE = [STEP * n for n in range(40)]


def mended(stamps):
    return [time for time, _ in TimestampMender().times((stamp, None) for stamp in stamps)]


@pytest.mark.parametrize("off", [HOUR, -HOUR, 20 * HOUR, 10 * STEP])
@pytest.mark.parametrize("wild", [[12], [12, 13, 14], [5, 25], [38]])
def test_wild_stamps_move_no_frame(wild, off):
    stamps = [9 * STEP + time + off * (n in wild) for n, time in enumerate(TRUE)]
    assert mended(stamps) == TRUE


@pytest.mark.parametrize("off", [HOUR, -HOUR])
@pytest.mark.parametrize("wild", [0, 39])
def test_nor_does_one_at_either_end(wild, off):
    stamps = [time + off * (n == wild) for n, time in enumerate(TRUE)]
    assert mended(stamps) == pytest.approx(TRUE, abs=STEP / 4)


@pytest.mark.parametrize("back", [5, 20, 90_000])
def test_a_clock_that_starts_again_goes_on_from_the_last_good_time(back):
    assert mended([time - back * STEP * (n >= 20) for n, time in enumerate(TRUE)]) == TRUE


def test_a_true_wait_is_kept():
    waited = [time + 50 * STEP * (n >= 20) for n, time in enumerate(TRUE)]
    assert mended(waited) == waited
