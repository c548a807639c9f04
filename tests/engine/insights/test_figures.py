from datetime import UTC, datetime, timedelta

import pytest

from engine.insights.facts import facts_of, loops_in
from engine.insights.figures import figures_of
from engine.insights.lives import Life, Stay
from engine.insights.words import span_words


@pytest.mark.parametrize(
    ("path", "loops"),
    [("ABC", []), ("AAB", ["A"]), ("ABABC", ["AB"]), ("ABCBCABD", ["BC", "ABC"]), ("ABCACB", ["ABC"])],
)
def test_going_forward_again_is_not_another_loop(path, loops):
    assert ["".join(loop) for loop in loops_in(path)] == loops


@pytest.mark.parametrize(("count", "times"), [(1, (1, 1)), (2, (1.5, 2)), (10, (5.5, 9)), (11, (6, 10))])
def test_the_median_and_the_ninetieth_percentile(count, times):
    assert figures(*(stays("A", 1, seconds) for seconds in range(count, 0, -1))).states["A"].times == times


NOW = datetime(2024, 1, 8, tzinfo=UTC)


def figures(*lives):
    return figures_of(facts_of(life for alike in lives for life in alike), NOW)


def stays(state, count, seconds):
    return [Life(NOW, NOW, "complete", [Stay(state, NOW, NOW, seconds=seconds)])] * count


def waiting(state, count, seconds):
    return [Life(NOW, None, "open", [Stay(state, NOW - timedelta(seconds=seconds))])] * count


def test_no_step_is_named_the_slowest_from_a_few_stays():
    assert figures(stays("A", 9, 5), stays("RARE", 1, 900)).slowest is None
    found = figures(stays("A", 10, 5), stays("B", 50, 4), stays("RARE", 9, 900), stays("C", 2, 1))
    assert (found.slowest, found.rivals) == ("A", [("RARE", 9, 900, False)])


def test_a_state_where_requests_pile_up_may_be_slower():
    requests = [waiting("JAM", 30, 700), waiting("FORGOTTEN", 1, 9_000), waiting("A", 40, 60), waiting("B", 10, 60)]
    found = figures(*requests, stays("A", 31, 5), stays("JAM", 2, 90), stays("B", 500, 1))
    assert (found.slowest, found.rivals) == ("A", [("JAM", 30, 700, True)])


def test_spans_read_in_a_fitting_unit():
    spans = (5, 90, 45 * 60, 27_000, 86_400, 3 * 86_400, 1_200 * 86_400)
    assert list(map(span_words, spans)) == ["5 s", "1.5 min", "45 min", "7.5 h", "1 day", "3 days", "1,200 days"]
