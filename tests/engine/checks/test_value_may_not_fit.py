import pytest

from tests.engine.checks.designs import codes, one_state

MAYBE, NEVER = "value_may_not_fit", "bad_setting"


@pytest.mark.parametrize(
    ("source", "target", "value", "code"),
    [
        ("", "type: number, max: 10000", "20000", NEVER),
        ("type: number", "type: number, max: 10000", "{source}", MAYBE),
        ("type: number, min: 20000", "type: number, max: 10000", "{source}", NEVER),
        ("type: number, min: 1, max: 10000", "type: number, min: 0, max: 10000", "{source}", None),
        ("type: number, max: 10000", "type: number, max: 10000", "{source}0", MAYBE),
        ("type: date", "type: date, min: 2025-01-01", "{source}", MAYBE),
        ("type: date", "type: number", "{source}", NEVER),
        ("type: boolean", "type: boolean", "{source}", None),
        ("type: number", "", "About {source}", None),
        ("type: link", "type: link", "{source}", None),
        ("type: choice, choices: [A, B]", "type: choice, choices: [A]", "{source}", MAYBE),
        ("type: choice, choices: [A, B]", "type: choice, choices: [A, B, C]", "{source}", None),
        ("", "type: number", "{title}", MAYBE),
        ("", "type: number", "{state}", NEVER),
        ("", "type: choice, choices: [Go]", "{outcome}", None),
        ("", "type: choice, choices: [Stop]", "{outcome}", NEVER),
        ("", "type: person", "{actor}", None),
        ("", "type: person", "{source}", MAYBE),
        ("type: number", "type: person", "{source}", NEVER),
    ],
)
def test_what_an_activity_sets_is_held_against_its_field(source, target, value, code):
    rest = (
        f"fields: {{source: {{{source}}}, target: {{{target}}}}}\n"
        f"activities: {{SET: {{type: set_field, field: target, value: '{value}'}}}}"
    )
    assert codes(one_state("ends: complete, then: SET", rest=rest)) == ([(code, "activity:SET")] if code else [])
