"""Approval lines: who stands in one, whose turn it is, and what becomes of signatures."""

from dataclasses import replace

import pytest

from engine.run.commands import HandOver, Move
from engine.run.history.events import Taken, TurnChanged
from engine.run.lines import goes_on_in_line
from engine.run.view.request_view import RequestView
from tests.engine.harness import events, play

ONWARD = "next: [next_in_line, {to: DONE, otherwise: true}]"
CHAIN = "requester: {manager: m1}, m1: {manager: m2}, m2: {manager: m3, groups: RED}"


def lined(line="managers", outcomes="", state="", settings="", people=CHAIN, sign=ONWARD):
    return f"""
{settings}
fields:
  amount: {{type: number}}
  signers: {{type: person, multiple: true}}
  owner: {{type: person}}
  code: {{at_start: false}}
  rate: {{type: number, at_start: false}}
  cost: {{type: number, computed: {{product: [rate, 2]}}}}
activities:
  ASK: {{type: email, to: turn}}
  THANK: {{type: email, to: turn}}
  ON_THE_WAY: {{type: email, to: turn}}
  TELL: {{type: email, to: "decider:L"}}
  RAISE: {{type: set_field, field: amount, value: 99}}
  NAME_X: {{type: set_field, field: owner, value: x}}
states:
  L:
    kind: start
    line: {line}
    due_in: 2d
    on_enter: ASK
    edit: [amount, signers, owner, code, rate]
    {state}
    outcomes:
      SIGN: {{{sign}}}
      QUERY: {{next: QUESTION}}
      {outcomes}
  QUESTION:
    by: requester
    edit: [amount, signers, code, rate]
    outcomes: {{ANSWER: {{next: previous, then: THANK}}, AGAIN: {{next: L}}, RAISED: {{next: previous, then: RAISE}}}}
  OTHER: {{outcomes: {{GO: {{next: DONE}}}}}}
  DONE: {{kind: complete, on_enter: TELL}}
test_people: {{{people}, x: {{}}, y: {{}}, z: {{}}}}
"""


def signers_of(run):
    """Everyone signs, until the request leaves the line."""
    signed = []
    while run.request.state == "L":
        [turn] = run.situation.turn()
        play(run, f"expect: {{waiting_for: [{turn}]}}\nas: {turn}, decide: SIGN")
        signed.append(turn)
    return signed


def deactivate(run, name):
    run.people = replace(run.people, active=run.people.active - {name})


def row(run):
    [only] = RequestView(run.situation).lines(run.history)
    return [(place.person, place.standing) for place in only.places]


@pytest.mark.parametrize(
    ("line", "people", "data", "settings", "order"),
    [
        ("managers", CHAIN, "{}", "", "m1 m2 m3"),
        ("managers", CHAIN + ", m3: {manager: m2}", "{}", "", "m1 m2 m3"),
        ("managers", CHAIN + ", m3: {manager: requester}", "{}", "", "m1 m2 m3"),
        ("[user:z, field:signers, manager]", CHAIN, "{signers: [y, x]}", "", "z y x m1"),
        ("[manager, field:signers, user:X, managers]", CHAIN, "{signers: [m3, x, m1]}", "", "m1 m3 x m2"),
        ("field:signers", CHAIN, "{signers: [x, requester, y]}", "", "x y"),
        ("field:signers", CHAIN, "{signers: [x, requester, y]}", "own_requests: true", "x requester y"),
        ("[manager, field:owner, managers, user:x]", "requester: {}", "{}", "", "x"),
    ],
)
def test_people_stand_in_order_and_each_once(line, people, data, settings, order):
    assert signers_of(play(lined(line, people=people, settings=settings), f"start: {{data: {data}}}")) == order.split()


def test_managers_names_the_whole_chain_outside_a_line_too():
    play(
        lined(outcomes="STOP: {by: managers, ends: denied, when: {managers: {in: group:RED}}}"),
        "start: {}\nexpect: {waiting_for: [m1, m2, m3]}\nas: m3, decide: STOP",
    )


@pytest.mark.parametrize("subject", ["managers", "turn"])
@pytest.mark.parametrize("test", ["in", "not_in"])
def test_a_test_with_nobody_is_unknown(subject, test):
    check = f"CHECK: {{by: admins, next: [{{to: DONE, when: {{{subject}: {{{test}: group:RED}}}}}}]}}"
    play(lined(outcomes=check, people="requester: {}"), "start: {}\ndecide: CHECK, refused: missing_value")


def test_only_the_turn_decides_unless_the_state_says_otherwise():
    play(lined(), "start: {}\nas: m2, decide: SIGN, refused: not_allowed\ndecide: SIGN, refused: not_allowed")
    play(lined(state="by: admins"), "start: {}\nas: m1, decide: SIGN, refused: not_allowed\ndecide: SIGN")


def test_a_deactivated_person_keeps_their_place_until_the_seat_is_handed_on():
    run = play(lined(outcomes="NOBODY: {after: 0, when: {turn: {empty: true}}, next: DONE}"))
    deactivate(run, "m2")
    play(run, "as: m1, decide: SIGN\nexpect: {state: L, stuck: true, waiting_for: []}")
    assert "no active account for m2" in RequestView(run.situation).gaps()[0].sentence
    assert run.send(HandOver("admin", "m2", "x", "Left")).refusal is None
    play(run, "expect: {stuck: false, waiting_for: [x]}\nas: x, decide: SIGN\nexpect: {waiting_for: [m3]}")
    [(_, _, [_, place, _])] = RequestView(run.situation).lines(run.history)
    assert place[:5] == ("m2", "signed", "x", "SIGN", "x")


def test_someone_who_is_deactivated_after_signing_stays_passed_however_the_file_spells_them():
    run = play(lined("[user:X, user:y]"), "start: {}\nas: x, decide: SIGN")
    deactivate(run, "x")
    assert signers_of(run) == ["y"]


def test_the_line_is_todays():
    run = play(lined(), "start: {}\nas: m1, decide: SIGN")
    run.people = replace(run.people, managers={"requester": "x", "x": "m1", "m1": "m3"})
    assert signers_of(run) == ["x", "m3"]


def test_a_circle_with_no_way_out_is_stuck_and_says_why():
    circle = lined(people="requester: {manager: m1}, m1: {manager: requester}", sign="next: next_in_line")
    run = play(circle.replace("QUERY: {next: QUESTION}", ""))
    play(run, "expect: {stuck: true}\nas: m1, decide: SIGN, refused: no_route")
    gap = next(gap for gap in RequestView(run.situation).gaps() if gap.mended_in == "manager")
    assert gap.sentence.endswith("in a circle: m1 and requester.")


def test_a_command_reads_the_turn_before_its_own_changes():
    sign = "next: [{to: OTHER, when: {turn: {in: group:RED}}}, {to: next_in_line, otherwise: true}]"
    play(
        lined(sign=sign),
        """
        start: {}
        as: m1, decide: SIGN
        as: m2, decide: SIGN, data: {amount: 5}
        expect: {state: OTHER}
        """,
    )


def test_then_sees_the_turn_that_ends_and_on_enter_the_next():
    play(
        lined(
            sign="then: THANK, next: {to: next_in_line, then: ON_THE_WAY}", outcomes="NO: {ends: denied, then: THANK}"
        ),
        """
        start: {}
        as: m1, decide: SIGN
        expect: {sent: {THANK: [m1], ON_THE_WAY: [m1], ASK: [m2]}}
        as: m2, decide: QUERY
        as: requester, decide: ANSWER
        expect: {sent: {THANK: [], ASK: [m2]}}
        as: m2, decide: "NO", data: {amount: 1}
        expect: {sent: {THANK: [m2]}}
        """,
    )


def test_each_person_has_a_visit_whoever_passes_them():
    run = play(
        lined(
            outcomes="LATE: {after: due, next: next_in_line}",
            state="reminders: {after: 1d, run: THANK}",
            settings="everywhere: {SKIP: {by: admins, next: next_in_line}}",
        ),
        """
        start: {}
        wait: 2d
        expect: {waiting_for: [m2], due: "2024-01-12T09:00:00+00:00", sent: {THANK: [m1], ASK: [m2]}}
        wait: 1d
        expect: {sent: {THANK: [m2]}}
        decide: SKIP
        expect: {waiting_for: [m3], due: "2024-01-13T09:00:00+00:00", path: [L, L, L]}
        decide: SKIP, refused: no_route
        wait: 9d
        expect: {waiting_for: [m3], path: [L, L, L]}
        """,
    )
    assert row(run) == [("m1", "passed_over"), ("m2", "passed_over"), ("m3", "turn")]


def test_next_in_line_goes_by_the_data_with_the_commands_changes():
    play(
        lined("field:signers"),
        """
        start: {data: {signers: [x]}}
        as: x, decide: SIGN, data: {signers: [x, y, z]}
        expect: {waiting_for: [y]}
        as: y, decide: SIGN, data: {signers: [y]}
        expect: {state: DONE}
        """,
    )


def test_of_several_otherwise_options_next_in_line_is_the_only_usable_one():
    options = ", ".join(f"{{to: {path}, otherwise: true}}" for path in ("DONE", "next_in_line", "OTHER"))
    play(
        lined(
            "[user:x, user:y]",
            sign=f"next: [{options}]",
        ),
        """
        start: {}
        as: x, decide: SIGN, next: DONE, refused: bad_choice
        as: x, decide: SIGN
        as: y, decide: SIGN, refused: choice_needed
        as: y, decide: SIGN, next: next_in_line, refused: bad_choice
        as: y, decide: SIGN, next: OTHER
        """,
    )


def test_next_in_line_and_starting_again_are_two_options():
    play(
        lined(sign="next: [L, next_in_line]"),
        """
        start: {}
        as: m1, decide: SIGN, refused: choice_needed
        as: m1, decide: SIGN, next: NEXT_IN_LINE
        expect: {waiting_for: [m2]}
        as: m2, decide: SIGN, next: L
        expect: {waiting_for: [m1]}
        """,
    )


def test_a_long_line_that_the_clock_passes_is_no_loop():
    chain = "requester: {manager: p0}, " + ", ".join(f"p{n}: {{manager: p{n + 1}}}" for n in range(150))
    play(
        lined(people=chain, outcomes="SKIP: {after: 0, next: next_in_line}"), "start: {}\nexpect: {waiting_for: [p150]}"
    )


ASKED = "start: {data: {amount: 1, signers: [x, y]}}\nas: m1, decide: SIGN\nas: x, decide: QUERY\n"


@pytest.mark.parametrize(
    ("answer", "turn"),
    [
        ("ANSWER", "x"),
        ("AGAIN", "m1"),
        ("RAISED", "x"),
        ("ANSWER, data: {amount: 1.0}", "x"),
        ("ANSWER, data: {amount: 2}", "m1"),
        ("ANSWER, data: {signers: [x, z, y]}", "x"),
        ("ANSWER, data: {signers: [z, x, y]}", "z"),
        ("ANSWER, data: {signers: [y, x]}", "m1"),
        ("ANSWER, data: {signers: [x]}", "m1"),
        ("ANSWER, data: {signers: [x, y, z], code: A, rate: 2}", "x"),
        ("ANSWER, data: {signers: [x, y, z], amount: 2}", "m1"),
    ],
)
def test_previous_resumes_the_line_unless_what_was_signed_has_changed(answer, turn):
    script = f"{ASKED}as: requester, decide: {answer}\nexpect: {{waiting_for: [{turn}]}}"
    play(lined("[manager, field:signers]"), script)


@pytest.mark.parametrize("edit", ["{owner: z}", "{amount: 1}"])
def test_filling_a_field_that_was_asked_at_the_start_is_a_change(edit):
    play(lined(), f"start: {{}}\nas: m1, decide: SIGN\nas: m2, edit: {edit}\nexpect: {{waiting_for: [m1]}}")


def test_changing_a_later_field_again_is_a_change():
    play(
        lined(),
        "start: {}\nas: m1, decide: SIGN, data: {code: A}\nas: m2, edit: {code: B}\nexpect: {waiting_for: [m1]}",
    )


def test_adding_people_spares_only_the_line_of_that_field():
    two = lined("field:signers").replace(
        "OTHER: {outcomes: {GO: {next: DONE}}}",
        "OTHER: {kind: start, line: managers, outcomes: {GO: {next: next_in_line}, ASIDE: {next: L}}}",
    )
    run = play(
        two,
        """
        start: {state: OTHER, data: {signers: [x, y]}}
        as: m1, decide: GO
        as: m2, decide: ASIDE
        as: x, decide: SIGN
        """,
    )
    assert [each.passed for each in run.request.lines.values()] == [{"m1"}, {"x"}]
    play(run, "as: y, edit: {signers: [x, y, z]}")
    assert [each.passed for each in run.request.lines.values()] == [set(), {"x"}]


def test_a_decision_that_takes_next_in_line_passes_its_person_whatever_it_changes():
    run = play(lined(), "start: {}\nas: m1, decide: SIGN\nas: m2, decide: SIGN, data: {amount: 5}")
    assert signers_of(run) == ["m1", "m3"]


def test_the_last_persons_change_goes_back_to_the_others():
    run = play(
        lined(), "start: {}\nas: m1, decide: SIGN\nas: m2, decide: SIGN\nas: m3, decide: SIGN, data: {amount: 5}"
    )
    assert signers_of(run) == ["m1", "m2"]


def test_an_admins_move_starts_the_line_afresh():
    run = play(lined(), "start: {}\nas: m1, decide: SIGN")
    assert run.send(Move("admin", "L", "Again")).refusal is None
    assert signers_of(run) == ["m1", "m2", "m3"]


@pytest.mark.parametrize(
    "change",
    [
        "as: m1, edit: {owner: x}",
        "as: m1, decide: NOTE, data: {owner: x}",
        "as: m1, decide: REASSIGN",
        "as: m1, decide: BOTH, data: {owner: x}",
    ],
)
def test_a_change_that_gives_the_turn_to_another_begins_a_new_visit(change):
    outcomes = "NOTE: {stays: true}\n      REASSIGN: {stays: true, then: NAME_X}\n"
    outcomes += "      BOTH: {needs: TWO, optional: true, next: DONE}"
    run = play(
        lined("[field:owner, manager]", outcomes, settings="actions: {TWO: {by: [turn, group:RED], count: 2}}"),
        f"""
        start: {{}}
        wait: 1d
        {change}
        expect: {{path: [L, L], waiting_for: [x], due: "2024-01-11T09:00:00+00:00", sent: {{ASK: [x]}}}}
        """,
    )
    assert [event.to for event in events(run, TurnChanged)] == ["x"]
    assert not run.request.visit.votes


def test_a_reminder_that_gives_the_turn_to_another_begins_a_new_visit_too():
    play(
        lined("[field:owner, manager]", state="reminders: {after: 1d, run: NAME_X}"),
        'start: {}\nwait: 1d\nexpect: {path: [L, L], waiting_for: [x], due: "2024-01-11T09:00:00+00:00"}',
    )


def test_a_change_that_leaves_the_turn_leaves_the_visit():
    play(
        lined(), 'start: {}\nwait: 1d\nas: m1, edit: {amount: 5}\nexpect: {path: [L], due: "2024-01-10T09:00:00+00:00"}'
    )


def test_the_deciders_are_all_since_the_line_started_afresh():
    play(
        lined(outcomes="FINAL: {next: DONE}\n      LATE: {after: due, next: next_in_line}"),
        """
        start: {}
        as: m1, decide: SIGN
        as: m2, decide: QUERY
        as: requester, decide: ANSWER
        wait: 2d
        as: m3, decide: SIGN
        expect: {sent: {TELL: [m1, m2, m3]}}
        start: {}
        as: m1, decide: SIGN
        as: m2, decide: QUERY
        as: requester, decide: AGAIN
        as: m1, decide: FINAL
        expect: {state: DONE, sent: {TELL: [m1]}}
        """,
    )


def test_a_stand_in_signs_for_the_person_whose_turn_it_is():
    run = play(
        lined(),
        """
        away: {m1: x, m3: y}
        start: {}
        expect: {waiting_for: [m1, x]}
        as: y, decide: SIGN, refused: not_allowed
        as: x, decide: SIGN
        expect: {waiting_for: [m2]}
        """,
    )
    [(_, _, [place, *_])] = RequestView(run.situation).lines(run.history)
    assert (place.person, place.standing, place.actor, place.at) == ("m1", "signed", "x", run.now)


def test_the_row_says_who_has_signed_whose_turn_it_is_and_who_follows():
    run = play(lined(), "start: {}\nas: m1, decide: SIGN")
    assert row(run) == [("m1", "signed"), ("m2", "turn"), ("m3", "follows")]
    play(run, "as: m2, decide: QUERY")
    assert row(run) == [("m1", "signed"), ("m2", "decided"), ("m3", "follows")]
    play(run, "as: requester, decide: ANSWER, data: {amount: 5}")
    assert row(run) == [("m1", "turn"), ("m2", "follows"), ("m3", "follows")]
    signers_of(run)
    assert row(run) == [("m1", "signed"), ("m2", "signed"), ("m3", "decided")]


def test_a_request_is_visible_to_those_who_signed_and_not_yet_to_those_who_follow():
    run = play(lined(), "start: {}\nas: m1, decide: SIGN")
    assert [RequestView(run.situation, name).is_visible for name in ("m1", "m2", "m3")] == [True, True, False]


def test_for_a_rule_a_request_is_through_only_when_it_leaves_the_line():
    run = play(lined())
    signers_of(run)
    taken = (place for place, event in enumerate(run.history) if isinstance(event, Taken))
    assert [goes_on_in_line(run.process, run.history, place) for place in taken] == [True, True, False]


def test_a_field_or_state_that_has_a_new_word_for_its_key_keeps_its_meaning():
    play(
        """
        fields: {Turn: {type: number}, managers: {type: choice, choices: [few, many]}}
        states:
          A: {kind: start, outcomes: {GO: {next: {to: next_in_line, when: {turn: {gt: 1}, managers: {in: few}}}}}}
          NEXT_IN_LINE: {kind: complete}
        """,
        """
        start: {data: {turn: 1, managers: few}}
        decide: GO, refused: no_route
        start: {data: {turn: 2, managers: few}}
        decide: GO
        expect: {state: NEXT_IN_LINE}
        """,
    )
