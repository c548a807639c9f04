import pytest

from engine.operations.access import CONSOLE
from engine.operations.people.members import add_members, grant_role, remove_member
from engine.operations.people.users import set_active
from engine.operations.requests.redesigning.replay import replay_recent
from engine.run.commands import Move
from tests.live import Live

DESIGN = """
actions: {EVERYONE: {by: group:BLUE, count: all}}
states:
  A:
    kind: start
    by: group:RED
    edit: amount
    outcomes:
      OK: {next: [{to: BOARD, when: {amount: {gt: 5000}}}, {to: END, otherwise: true}]}
      LATE: {after: 7d, next: END}
  BOARD: {outcomes: {OK: {needs: EVERYONE, next: END}}}
  END: {kind: complete}
"""


@pytest.fixture
def live(site, clock):
    live = Live(site, DESIGN)
    for amount in (100, 3000):
        stored = live.start(data={"amount": 1, "memo": "x"})
        clock.advance(days=2)
        live.decide(stored, "r1", "OK", data={"amount": amount})
    return live


def differences(live, design):
    live.draft(design)
    return {stored.id: difference[1:] for stored, difference in replay_recent(live.site, live["admin"], "P").changed}


def test_a_lower_threshold_lists_the_request_that_would_go_another_way(live):
    assert differences(live, DESIGN.replace("5000", "2000")) == {
        2: ("A", "It went to End (Complete).", "Now it would go to Board.")
    }
    asking_more = "fields: {amount: {type: number}, site: {required: true}}" + DESIGN.replace("5000", "2000")
    assert differences(live, asking_more) == {2: ("A", "It went to End (Complete).", "Now it would go to Board.")}


def test_another_start_state_is_a_difference_and_no_refusal(live):
    design = DESIGN.replace("    kind: start\n", "").replace("  BOARD: {", "  BOARD: {kind: start, ")
    assert differences(live, design)[1] == ("", "It went to A.", "Now it would go to Board.")


def test_a_change_of_decider_is_found(live):
    found = differences(live, DESIGN.replace("by: group:RED", "by: manager"))
    assert found[1][:2] == ("A", "It went to End (Complete) by Ok.") and found[1][2].startswith(
        "Now it would be refused."
    )


def test_a_shorter_timer_is_found_even_if_it_circles(live):
    found = differences(live, DESIGN.replace("7d, next: END", "1m, next: A"))
    assert found[1] == ("A", "It stayed in A.", "Now it would go to A by Late.")


def test_todays_membership_and_a_removed_field_raise_no_alarm(live):
    big = live.decide(live.start(data={"amount": 9000}), "r1", "OK")
    for name in ("b1", "both"):
        live.decide(big, name, "OK")
    live.send(live.start(), Move("admin", "BOARD", "Urgent"))
    remove_member(live.site, CONSOLE, "P", "RED", "r1")
    set_active(live.site, CONSOLE, "r1", False)
    add_members(live.site, CONSOLE, "P", "BLUE", ["other"])
    live.draft(f"fields: {{amount: {{type: number}}}}\n{DESIGN}")
    assert replay_recent(live.site, live["admin"], "P") == (4, [], 1, 0)
    assert list(differences(live, DESIGN.replace("5000", "2000"))) == [2]


def test_a_tester_is_shown_only_requests_that_they_may_see(live):
    grant_role(live.site, CONSOLE, "P", "tester", ["other"])
    live.draft(DESIGN.replace("5000", "2000"))
    assert replay_recent(live.site, live["other"], "P") == (0, [], 0, 0)
