import pytest

from engine.run.moving.conditions import holds
from tests.engine.harness import one_state, play

FIELDS = """
fields: {n: {type: number}, blank: {type: number}, day: {type: date}, flag: {type: boolean}, text: {},
         files: {type: file}, owner: {type: person}, nobody: {type: person}}
"""
DATA = "{n: 0.3, day: 2024-02-29, flag: no, text: '007', files: [a.pdf], owner: r1}"


def answer(when, starter="requester"):
    run = play(one_state(f"GO: {{when: {when}, next: END}}", FIELDS), f"as: {starter}, start: {{data: {DATA}}}")
    return holds(run.situation, run.situation.state.outcomes["GO"].when, run.request.data)


@pytest.mark.parametrize(
    ("subject", "true", "false"),
    [
        ("n", "eq: 0.30", "eq: 0.30000000000000001"),
        ("n", "ne: 1", "ne: 0.3"),
        ("n", "lt: 0.31", "lt: 0.3"),
        ("n", "le: 0.3", "le: 0.29"),
        ("n", "gt: 0.29", "gt: 0.3"),
        ("n", "ge: 0.3", "ge: 0.31"),
        ("n", "in: [1, 0.3]", "in: 1"),
        ("n", "not_in: [1, 2]", "not_in: [0.3]"),
        ("n", "gt: 0, lt: 1", "gt: 0, lt: 0.1"),
        ("day", "lt: 2024-03-01", "gt: 2024-02-29"),
        ("flag", "eq: false", "empty: true"),
        ("text", "eq: 007", "eq: 7"),
        ("files", "empty: false", "empty: true"),
        ("blank", "empty: true", "empty: false"),
        ("owner", "eq: R1", "ne: R1"),
        ("owner", "in: [R1, r2]", "not_in: [R1]"),
        ("field:owner", "in: [group:BLUE, group:RED]", "in: group:BLUE"),
        ("manager", "not_in: group:RED", "not_in: user:boss"),
        ("group:RED", "in: group:BLUE", "in: group:EMPTY"),
        ("group:EMPTY", "empty: true", "empty: false"),
        ("field:nobody", "empty: true", "empty: false"),
    ],
)
def test_a_test_tells_true_from_false(subject, true, false):
    assert answer(f"{{{subject}: {{{true}}}}}") is True
    assert answer(f"{{{subject}: {{{false}}}}}") is False


@pytest.mark.parametrize("test", ["eq", "ne", "lt", "le", "gt", "ge", "in", "not_in"])
def test_a_test_of_an_empty_field_is_unknown(test):
    assert answer(f"{{blank: {{{test}: 1}}}}") is None


def test_false_beats_unknown_in_all():
    assert answer("{blank: {eq: 1}, n: {eq: 1}}") is False
    assert answer("{blank: {eq: 1}, n: {ne: 1}}") is None


def test_true_beats_unknown_in_one_of():
    assert answer("[{blank: {eq: 1}}, {n: {ne: 1}}]") is True
    assert answer("[{blank: {eq: 1}}, {n: {eq: 1}}]") is None


@pytest.mark.parametrize("test", ["in", "not_in"])
@pytest.mark.parametrize("blank", ["field:nobody", "manager"])
def test_a_test_between_targets_is_unknown_if_either_side_is_a_blank_field_or_a_missing_manager(test, blank):
    assert answer(f"{{{blank}: {{{test}: group:RED}}}}", starter="other") is None
    assert answer(f"{{requester: {{{test}: [anyone, {blank}]}}}}", starter="other") is None
