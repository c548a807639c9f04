import pytest

from tests.engine.checks.designs import codes


@pytest.mark.parametrize(
    ("outcomes", "code"),
    [("[LOST]", "unknown_reference"), ("{WON: {child_disabled: true}}", "preset_must_end")],
)
def test_a_preset_gets_one_finding_or_the_other(outcomes, code):
    text = f"""
        states:
          A: {{kind: start, outcomes: {{GO: {{next: B.WON}}}}}}
          B: {{kind: complete, outcomes: {outcomes}}}
    """
    assert codes(text) == [(code, "A.GO")]
