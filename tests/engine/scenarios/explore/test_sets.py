import random
from functools import reduce
from itertools import product

import pytest

from engine.scenarios.explore.budget import Budget, OutOfBudget
from engine.scenarios.explore.sets import NONE, Sets

SIZES = (2, 3, 1, 4)
EVERYTHING = list(product(*map(range, SIZES)))


def built(sets, members):
    return reduce(sets.union, (sets.exactly(dict(enumerate(member))) for member in members), NONE)


def test_operations_agree_with_plain_sets():
    chance, sets = random.Random(0), Sets(SIZES, Budget(10**7))
    for _ in range(100):
        left, right = (set(chance.sample(EVERYTHING, chance.randint(1, 20))) for _ in range(2))
        a, b = built(sets, left), built(sets, right)
        assert sets.intersection(a, b) == built(sets, left & right)
        assert sets.without(a, b) == built(sets, left - right)
        assert sets.after_setting(a, sets.exactly({1: 2})) == built(sets, {(w, 2, y, z) for w, _, y, z in left})
        before = [each for each in EVERYTHING if (*each[:3], 0) in left]
        assert sets.before_setting(a, sets.exactly({3: 0})) == built(sets, before)
        assert {each for each in EVERYTHING if sets.contains(a, dict(enumerate(each)))} == left
        assert tuple(sets.pick(a, dict(enumerate(min(right)))).values()) in left
        assert tuple(sets.pick(a, dict(enumerate(max(left)))).values()) == max(left)


def test_a_set_may_depend_on_more_variables_than_python_has_stack():
    sets = Sets([2] * 5000, Budget(10**7))
    zeros, last_differs = (sets.exactly(dict.fromkeys(range(4999), 0) | {4999: last}) for last in (0, 1))
    assert sets.union(zeros, last_differs) == sets.ignoring(zeros, 1 << 4999) == sets.only({}, (1 << 4999) - 1)


def test_operations_are_paid_for():
    with pytest.raises(OutOfBudget):
        built(Sets(SIZES, Budget(20)), EVERYTHING)
