"""What the checks say of tracks. `test_against_a_plain_search.py` holds random ones against every interleaving."""

import pytest

from benchmarks import shapes
from benchmarks.explore import compiled
from engine.checks.thorough import check
from engine.scenarios.explore.budget import DEFAULT_BUDGET, Budget
from engine.scenarios.explore.searching.search import explore
from tests.engine.checks.designs import codes, decisions, design, found, replayed

ALL = "ALL: {after: 0, when: {tracks: {all: complete}}, next: END}"
ANY = "ANY: {after: 0, when: {tracks: {any: denied}}, ends: denied}"
DONE = "DONE: {ends: complete}"


def track(outcomes=DONE, state="", more="", settings=""):
    return f"{{states: {{S: {{kind: start, outcomes: {{{outcomes}}}, {state}}}, {more}}}, {settings}}}"


def holder(x=None, y=None, outcomes=f"{ALL}, {ANY}", rest="", states="END: {kind: complete}", state=""):
    work = f"WORK: {{kind: start, tracks: {{X: {x or track()}, Y: {y or track()}}}, outcomes: {{{outcomes}}}, {state}}}"
    return f"fields: {{amount: {{type: number, required: true}}}}\nstates: {{{work}, {states}}}\n{rest}"


def test_a_holder_whose_tracks_can_end_in_a_way_that_it_does_not_take_is_stuck():
    [finding] = found(design(holder(track(f"{DONE}, NO: {{ends: denied}}"), outcomes=ALL)), "stuck")
    assert (str(finding.place), sorted(decisions(finding))) == ("WORK", ["X/NO", "Y/DONE"])
    assert "once the track X is denied and the track Y is complete" in finding.message


def test_a_track_that_never_closes_is_stuck_only_if_the_request_cannot_close_either():
    endless = track("GO: {next: T}", more="T: {outcomes: {BACK: {next: T}}}")
    [finding] = found(design(holder(endless)), "stuck")
    assert str(finding.place) == "X/T"
    first = "FIRST: {after: 0, when: {track:Y: {eq: complete}}, next: END}"
    assert not found(design(holder(endless, outcomes=first)), "stuck")


def test_for_a_rule_a_stopped_visit_is_not_gone_through_and_an_earlier_round_is_forgotten():
    rule = "rules: [{reach: END, only_after: X/S}]"
    assert not found(design(holder(rest=rule)), "rule_broken")
    [stopped] = found(design(holder(outcomes=f"{ALL}, SKIP: {{next: END}}", rest=rule)), "rule_broken")
    assert decisions(stopped) == ["SKIP"]
    again = "AGAIN: {when: {track:X: {eq: complete}}, then: MARK, next: WORK}, ON: {when: {amount: {eq: 7}}, next: END}"
    marking = holder(outcomes=again, rest=f"{rule}\nactivities: {{MARK: {{type: set_field, field: amount, value: 7}}}}")
    [forgotten] = found(design(marking.replace("required: true", "at_start: false")), "rule_broken")
    assert decisions(forgotten) == ["X/DONE", "AGAIN", "ON"]


def test_a_tracks_when_chose_a_route_that_another_track_can_bypass():
    process = design(holder(track(settings="when: {amount: {gt: 10}}"), track(state="edit: amount")))
    [finding] = found(process, "bypass_by_edit")
    assert (str(finding.place), finding.about) == ("Y/S", ("field:amount", "track:X"))
    assert replayed(process, finding).request.data["amount"] > 10


def test_someone_in_two_tracks_can_change_data_and_decide_before_the_clock_looks():
    racing = track(
        "AUTO: {after: 0, when: {amount: {gt: 10}}, ends: denied}, GO: {next: [{to: BIG, when: {amount: {gt: 10}}}]}",
        more=f"BIG: {{outcomes: {{{DONE}}}}}",
    )
    [finding] = found(
        design(holder(racing, track(state="edit: amount"), rest="rules: [{never: X/BIG}]")), "rule_broken"
    )
    assert [step.data for step in finding.scenario if step.decide == "X/GO"] == [{"amount": "11"}]


@pytest.mark.parametrize("other", ["1d", "3d", "9d"])
def test_a_fault_behind_a_timer_is_shown_whenever_another_tracks_timer_falls_due(other):
    late = track(f"{DONE}, LATE: {{after: 3d, next: T}}", more=f"T: {{outcomes: {{{DONE}}}}}")
    process = design(holder(late, late.replace("3d", other), rest="rules: [{never: X/T}]"))
    assert len(found(process, "rule_broken")) == 1


def test_timers_that_fall_due_together_are_one_wait():
    late = track("LATE: {after: 3d, ends: complete}")
    [finding] = found(design(holder(late, late, rest="rules: [{never: END}]")), "rule_broken")
    assert [step.wait for step in finding.scenario if step.wait] == ["3d"]


def test_a_run_that_only_the_order_of_timers_in_two_levels_rules_out_is_not_reported_nor_called_proved():
    late = track(f"{DONE}, LATE: {{after: 9d, next: T}}", more=f"T: {{outcomes: {{{DONE}}}}}")
    report = check(
        design(holder(late, outcomes=f"{ALL}, OVER: {{after: 1d, next: END}}", rest="rules: [{never: X/T}]"))
    )
    assert [finding.code for finding in report.errors] == ["not_proved"]


@pytest.mark.parametrize("after", ["0", "1d"])
def test_a_loop_in_a_track_is_found_there(after):
    loop = track(f"GO: {{after: {after}, next: T}}", more="T: {outcomes: {ROUND: {after: 0, next: T}}}")
    assert [str(finding.place) for finding in found(design(holder(loop)), "automatic_loop")] == ["X/T"]


def test_a_loop_through_a_holder_is_found():
    instant = track("GO: {after: 0, ends: complete}")
    assert found(design(holder(instant, instant, ALL.replace("END", "WORK") + ", OUT: {next: END}")), "automatic_loop")


def test_gaps_overlaps_and_hidden_fields_are_found_inside_a_track():
    ways = "GO: {next: [{to: T, when: {amount: {gt: 10}}}, {to: U, when: {amount: {gt: 20}}}]}"
    process = design(holder(track(f"{ways}, {DONE}", more="T: {kind: complete}, U: {kind: complete}")))
    for code in ("condition_gap", "condition_overlap"):
        assert [str(finding.place) for finding in found(process, code)] == ["X/S.GO"]
    secret = holder(track("DONE: {require: pay, edit: pay, ends: complete}, NO: {ends: denied}")).replace(
        "fields: {", "fields: {pay: {at_start: false, visible_to: requester}, "
    )
    assert [str(finding.place) for finding in found(design(secret), "cannot_fill")] == ["X/S.DONE"]


def test_a_join_makes_sure_of_the_deciders_of_the_tracks_that_it_waits_for():
    after = "END: {by: decider:X/S, outcomes: {OK: {ends: complete}}}"
    assert codes(holder(states=after)) == []
    skippable = holder(track(settings="when: {amount: {gt: 1}}"), states=after)
    assert codes(skippable) == codes(holder(states=after, outcomes="ON: {next: END}")) == [("too_few_people", "END.OK")]


def test_a_tracks_end_does_not_close_the_request():
    assert ("never_closes", "") in codes(holder(outcomes="AGAIN: {next: WORK}", states=""))


@pytest.mark.parametrize("varied", [False, True])
def test_the_tries_for_independent_tracks_add_up(varied):
    one, six = (explore(compiled(shapes.tracks(count, varied=varied)), Budget(DEFAULT_BUDGET)) for count in (1, 6))
    assert not six.cut_short
    assert len(six.edges()) <= 8 * len(one.edges())
