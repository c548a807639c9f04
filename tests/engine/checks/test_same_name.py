import pytest

from tests.engine.checks.designs import codes, one_state


@pytest.mark.parametrize(
    ("text", "place"),
    [
        ("states: {A: {kind: start, label: 검토, outcomes: {GO: {next: B}}}, B: {kind: complete, label: 검토}}", "B"),
        ("states: {A: {kind: start, outcomes: {GO: {ends: complete}, ON: {label: ' go', ends: denied}}}}", "A.ON"),
        (one_state(rest="everywhere: {QUIT: {label: ＧＯ, ends: cancelled}}"), "A.GO"),
        (one_state(rest="fields: {sum: {}, total: {label: Sum}}"), "field:total"),
        (one_state("ends: complete, qualifiers: {X: {}, Y: {label: X}}"), "A.GO"),
    ],
)
def test_the_later_of_two_parts_with_one_name_is_reported(text, place):
    assert codes(text) == [("same_name", place)]


def test_what_nobody_sees_may_share_a_name():
    outcomes = "GO: {ends: complete}, LATE: {label: Go, after: 2d, ends: complete}"
    assert (
        codes(f"states: {{A: {{kind: start, outcomes: {{{outcomes}}}}}, B: {{label: A, child_disabled: true}}}}") == []
    )
