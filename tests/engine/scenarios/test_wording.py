import pytest

from engine.definition.words.steps import step_words
from tests.engine.checks.designs import design, one_state
from tests.engine.harness import steps

PARTS = """
fields: {amount: {type: number}, urgent: {type: boolean}, why: {}}
groups: [BOARD]
activities: {TELL: {label: Tell them, type: email, to: requester}}
"""


@pytest.mark.parametrize(
    ("step", "words"),
    [
        ("edit: {amount: 5, urgent: true, why: Late}", "admin sets Amount 5, Urgent Yes and Why “Late”"),
        ("edit: {why: null}, refused: read_only", "admin sets Why blank, and is refused (may not be changed)"),
        ("decide: GO, data: {amount: 5}, note: Fine", "admin chooses Go with Amount 5 and a note"),
        ("leave: {chair: BOARD}", "chair leaves Board"),
        (
            "expect: {ran: TELL, sent: {TELL: []}}",
            "Expect activities run: Tell them; emails sent: “Tell them” to nobody",
        ),
    ],
)
def test_a_step_reads_as_a_sentence(step, words):
    assert step_words(design(one_state(rest=PARTS)), *steps(step)) == words
