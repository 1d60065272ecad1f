import numpy as np

from referee.tracking.boxes import boxes_round


def boxes(*squares):
    marked = np.zeros((200, 300), np.uint8)
    for x, y, side in squares:
        marked[y : y + side, x : x + side] = 1
    found = boxes_round(marked, margin=20, least=20)
    return sorted((across.start, down.start, across.stop, down.stop) for down, across in found)


def test_changes_that_are_far_apart_get_a_box_each():
    assert boxes((5, 5, 10), (200, 100, 10)) == [(0, 0, 35, 35), (180, 80, 230, 130)]


def test_a_change_between_two_others_joins_them():
    assert boxes((30, 50, 10), (110, 50, 10), (70, 20, 10)) == [(10, 0, 140, 80)]


def test_a_speck_neither_gets_a_box_nor_widens_one():
    assert boxes((100, 100, 10), (125, 100, 3), (250, 20, 3)) == [(80, 80, 130, 130)]
