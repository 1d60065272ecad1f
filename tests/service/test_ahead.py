import itertools

import pytest

from referee.service.ahead import ahead


def test_a_fault_comes_after_the_items_before_it():
    items = ahead((1 // n for n in (1, 1, 0)), 5, "test")
    assert [next(items), next(items)] == [1, 1]
    with pytest.raises(ZeroDivisionError):
        next(items)


def test_it_takes_no_more_than_a_few_ahead():
    numbers = itertools.count()
    items = ahead(numbers, 3, "test")
    assert next(items) == 0
    items.close()
    assert next(numbers) <= 4
