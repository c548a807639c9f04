from dataclasses import replace

import pytest

from engine.run.commands import Decide
from tests.engine.harness import one_state, play, refusal_code


def deactivate(run, name):
    run.people = replace(run.people, active=run.people.active - {name})


@pytest.mark.parametrize(
    ("target", "people"),
    [
        ("anyone", "admin, boss, r1, r2, r3, b1, both, other"),
        ("requester", "requester"),
        ("manager", "boss"),
        ("stakeholders", ""),
        ("admins", "admin"),
        ("group:blue", "b1, both"),
        ("user:OTHER", "other"),
        ("field:owner", "r2"),
        ("decider:B", ""),
        ("[manager, group:BLUE, user:b1]", "boss, b1, both"),
    ],
)
def test_a_target_names_its_people(target, people):
    script = f"start: {{data: {{owner: R2}}}}\nexpect: {{waiting_for: [{people}]}}"
    play(one_state(f"GO: {{by: {target}, next: END}}"), script)


def test_an_outcome_that_names_nobody_uses_the_states_by_or_else_the_admins():
    play(
        one_state("GO: {next: B}, STOP: {by: user:other, next: END}", state="by: manager"),
        """start: {}
        as: admin, decide: GO, refused: not_allowed
        as: boss, decide: STOP, refused: not_allowed
        as: boss, decide: GO
        expect: {waiting_for: [admin]}""",
    )


def test_decider_is_everyone_whose_vote_counted_in_the_latest_visit_and_nobody_after_the_clock():
    play(
        """
        actions: {TWO: {by: group:RED, count: 2}}
        states:
          A:
            kind: start
            outcomes: {GO: {needs: TWO, next: B}, HALT: {needs: TWO, next: B}, LATE: {after: 1d, next: B}}
          B: {by: decider:A, outcomes: {BACK: {also_by: admins, next: A}}}
        """,
        """start: {}
        as: r3, decide: HALT
        as: r1, decide: GO
        as: r2, decide: GO
        expect: {waiting_for: [r1, r2]}
        decide: BACK
        as: r3, decide: GO
        as: both, decide: GO
        expect: {waiting_for: [r3, both]}
        decide: BACK
        wait: 1d
        expect: {state: B, waiting_for: []}""",
    )


def test_also_by_completes_alone_unless_an_action_excludes_them_and_is_not_waited_for():
    play(
        one_state(
            "GO: {needs: TWO, also_by: [manager, group:BLUE], next: END}",
            "actions: {TWO: {by: group:RED, count: 2, not_by: group:BLUE}}",
        ),
        """start: {}
        expect: {waiting_for: [r1, r2, r3]}
        as: b1, decide: GO, refused: not_allowed
        as: r1, decide: GO
        as: boss, decide: GO
        expect: {state: END}""",
    )


def test_a_deactivated_user_is_not_eligible():
    run = play(one_state("GO: {by: [group:BLUE, manager], next: END}"))
    deactivate(run, "b1")
    deactivate(run, "boss")
    assert refusal_code(run, Decide("b1", "GO")) == refusal_code(run, Decide("boss", "GO")) == "not_allowed"
    play(run, "expect: {waiting_for: [both]}")


@pytest.mark.parametrize("target", ["anyone", "group:RED", "admins", "user:requester", "field:owner", "manager"])
@pytest.mark.parametrize("setting", ["by", "also_by"])
def test_the_requester_is_eligible_through_no_other_target(setting, target):
    people = "test_people: {requester: {groups: RED, admin: true, manager: requester}}"
    outcome = {"by": f"by: {target}", "also_by": f"by: group:EMPTY, also_by: {target}"}[setting]
    script = "start: {data: {owner: requester}}\nas: requester, decide: GO, refused: not_allowed"
    play(one_state(f"GO: {{{outcome}, next: END}}", people), script)


@pytest.mark.parametrize(
    "settings", ["actions: {X: {by: anyone, own_requests: true}}", "own_requests: true\nactions: {X: {by: anyone}}"]
)
def test_own_requests_on_the_action_or_the_process_lets_the_requester_decide(settings):
    play(one_state("GO: {needs: X, next: END}", settings), "start: {}\nas: requester, decide: GO\nexpect: {state: END}")


def test_eligibility_follows_todays_membership():
    play(
        one_state("GO: {by: group:RED, next: END}"),
        """start: {}
        leave: {r1: RED}
        join: {other: RED}
        as: r1, decide: GO, refused: not_allowed
        as: other, decide: GO""",
    )


def test_by_is_read_before_a_commands_changes():
    play(
        one_state("GO: {by: field:owner, edit: owner, next: END}"),
        """start: {data: {owner: r1}}
        as: r2, decide: GO, data: {owner: r2}, refused: not_allowed
        as: r1, decide: GO, data: {owner: r2}
        expect: {state: END}""",
    )


def test_not_by_is_read_both_before_and_after_a_commands_changes():
    play(
        one_state("GO: {needs: X, next: END}", "actions: {X: {by: group:RED, not_by: field:owner}}", "edit: owner"),
        """start: {data: {owner: r1}}
        as: r1, decide: GO, data: {owner: r3}, refused: not_allowed
        as: r2, decide: GO, data: {owner: r2}, refused: not_allowed
        as: r2, edit: {owner: r2}, refused: not_allowed
        as: r2, decide: GO, data: {owner: r3}""",
    )


def test_only_those_in_started_by_may_start():
    play(
        one_state("GO: {next: END}", "started_by: [group:BLUE, admins, user:other]"),
        """start: {}, refused: not_allowed
        as: b1, start: {}
        as: admin, start: {}
        as: other, start: {}""",
    )
