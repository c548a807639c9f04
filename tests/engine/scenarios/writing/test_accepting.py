import pytest

from engine.scenarios.playing.dry_run import DryRun, ScriptError
from engine.scenarios.writing.accepting import rewrites
from tests.engine.harness import one_state, play, process, steps

DESIGN = process(one_state("GO: {next: END}, STAY: {stays: true}"))


def accepted(script):
    run = play(DryRun(DESIGN), "start: {}")
    return [new for _, new in rewrites(run, steps(script)) if new]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (
            "expect: {state: B}\ndecide: STAY\nexpect: {state: B}\ndecide: GO\nexpect: {status: denied}",
            "expect: {state: A}\ndecide: STAY\nexpect: {state: A}\ndecide: GO\nexpect: {status: complete}",
        ),
        (
            "expect: {state: B}\ndecide: GONE\nexpect: {state: B}\nas: nobody, decide: GO\ndecide: GO",
            "expect: {state: A}\ndecide: GO",
        ),
        (
            "decide: GONE\ndecide: GONE\nexpect: {state: END}",
            "decide: GONE, refused: not_offered\nexpect: {state: A}",
        ),
        (
            "decide: GO, refused: not_allowed\ndecide: GO, refused: not_allowed",
            "decide: GO\ndecide: GO, refused: not_offered",
        ),
        (
            "decide: GO, refused: not_allowed\ndecide: STAY\nexpect: {state: A}",
            "decide: STAY\nexpect: {state: A}",
        ),
    ],
    ids=["expectations", "steps that are gone", "the last expectation stays", "refusals", "a refusal in the way"],
)
def test_a_test_is_rewritten_to_its_end(before, after):
    assert [step.plain() for step in accepted(before)] == [step.plain() for step in steps(after)]


def test_a_step_that_cannot_be_tried_has_no_result_to_accept():
    with pytest.raises(ScriptError):
        accepted("as: nobody, decide: GO")
