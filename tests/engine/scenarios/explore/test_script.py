from engine.definition.words.steps import step_words
from engine.scenarios.explore.budget import DEFAULT_BUDGET, Budget
from engine.scenarios.explore.searching.nodes import Hop
from engine.scenarios.explore.searching.search import explore
from engine.scenarios.explore.showing.paths import runs_through
from engine.scenarios.explore.showing.script import script_of
from tests.engine.checks.designs import design

VOTE = design("""
    groups: [BOARD]
    actions: {TWO: {by: group:BOARD, count: 2}}
    activities: {NAG: {type: email, to: waiting}}
    states:
      VOTE:
        kind: start
        reminders: {after: 2bh, run: NAG}
        outcomes: {AGREED: {needs: TWO, ends: complete}, EXPIRED: {after: 7d, ends: denied}}
""")


def steps_to(mark):
    graph = explore(VOTE, Budget(DEFAULT_BUDGET), every_reminder=True)
    legs = next(runs_through(graph, [Hop.freely(edge) for edge in graph.edges() if mark in edge.marks]))
    return [step_words(VOTE, step) for step in script_of(graph, legs).steps]


def test_only_those_who_act_join_their_group():
    assert steps_to("VOTE.AGREED")[0] == "board_member and second_board_member join Board"
    assert steps_to("VOTE.EXPIRED")[0] == "requester starts a request"


def test_waiting_past_a_reminder_is_one_wait():
    assert steps_to("VOTE.EXPIRED")[1:] == ["Wait 7 days"]
