"""Who sees a field, who may give it, and what each reader is told of it."""

import pytest

from engine.run.commands import Decide, Edit, HandOver
from engine.run.history.events import Email, HandedOver, StakeholdersChanged, Taken, Webhook
from engine.run.view.events import as_mailed
from engine.run.view.request_view import RequestView
from engine.scenarios.playing.runner import first_failure
from tests.engine.harness import events, one_state, play, steps

PAY = """
fields:
  memo: {}
  owner: {type: person}
  contact: {type: email}
  salary: {type: number, visible_to: "group:RED"}
  bonus: {type: number, visible_to: ["group:BLUE", "field:owner"]}
  monthly: {type: number, decimals: 0, computed: {quotient: [salary, 12]}, max: 1000}
  total: {type: number, computed: {sum: [monthly, bonus]}}
  rounded: {type: number, computed: {sum: [salary]}, visible_to: manager}
activities:
  TELL: {type: email, to: [r1x, "field:contact"], subject: "{title}: {salary}", text: "{actor} gave {Salary}, {memo}"}
  ALL: {type: webhook, endpoint: erp}
  SOME: {type: webhook, endpoint: erp, fields: [Salary]}
""".replace("r1x", '"user:r1", "user:b1"')
START = "start: {title: Pay, data: {salary: 1200, bonus: 5, memo: Hi, contact: a@example.org}}"
EVERY = "[salary, bonus, monthly, total, rounded]"


def paying(outcomes="OK: {next: B}", state="by: anyone, edit: [memo, salary, bonus]", script=""):
    return play(one_state(outcomes, PAY, state), f"{START}\n{script}")


def seen_by(run, reader):
    return RequestView(run.situation, reader).as_seen([run.history])[0]


def test_only_its_targets_see_it_and_neither_the_requester_nor_an_admin_is_exempt():
    run = paying(script=f"expect: {{hidden: {{requester: {EVERY}, admin: {EVERY}}}}}")
    assert set(RequestView(run.situation, "admin").request.data) == {"memo", "contact"}
    assert set(RequestView(run.situation, "r1").request.data) == {"memo", "contact", "salary", "monthly"}


def test_targets_count_as_they_stand_today():
    paying(
        state="by: anyone, edit: owner",
        script=f"""
        join: {{other: RED}}
        expect: {{hidden: {{other: [bonus, total, rounded]}}}}
        leave: {{other: RED}}
        expect: {{hidden: {{other: {EVERY}}}}}
        as: r1, edit: {{owner: other}}
        expect: {{hidden: {{other: [salary, monthly, total, rounded]}}}}
        """,
    )


def test_a_computed_field_is_seen_by_those_who_see_all_that_it_reads_unless_it_has_readers_of_its_own():
    paying(
        script="expect: {hidden: {r1: [bonus, total, rounded], b1: [salary, monthly, total, rounded], both: [rounded],"
        " boss: [salary, bonus, monthly, total]}}"
    )


def test_a_stand_in_sees_it_only_while_acting_for_a_reader():
    all_hidden = f"expect: {{hidden: {{other: {EVERY}}}}}"
    paying(state='by: "group:BLUE"', script=f"away: {{r1: other}}\n{all_hidden}")
    paying(
        state='by: "group:RED", edit: salary',
        script=f"""
        away: {{r1: other}}
        expect: {{hidden: {{other: [bonus, total, rounded]}}}}
        as: other, edit: {{salary: 2400}}
        away: {{r1: null}}
        {all_hidden}
        """,
    )


def test_giving_a_field_that_one_may_not_see_is_read_only_except_at_the_start():
    paying(
        "OK: {next: B, edit: bonus}",
        "by: anyone, edit: [memo, salary]",
        """
        as: b1, edit: {salary: 1200}, refused: read_only
        as: b1, edit: {salary: null}, refused: read_only
        as: b1, edit: {salary: nonsense}, refused: read_only
        as: b1, decide: OK, data: {salary: 1}, refused: read_only
        as: r1, decide: OK, data: {bonus: 1}, refused: read_only
        as: r1, edit: {salary: 2400}
        as: b1, decide: OK, data: {bonus: 1, memo: Done}
        expect: {state: B, data: {salary: 2400, bonus: 1}}
        """,
    )


def test_a_form_offers_only_what_its_reader_sees():
    view = RequestView(paying().situation, "b1")
    assert view.editable_alone() == view.choices()[0].editable == {"memo", "bonus"}


def test_hidden_is_about_visible_to_alone_and_a_wrong_expectation_fails():
    never = "shown_when: {memo: {eq: x}}"
    fields = f"fields: {{memo: {{}}, why: {{visible_to: manager, {never}}}, more: {{{never}}}}}"
    run = play(one_state("OK: {next: B}", fields), "start: {}\nexpect: {hidden: {Admin: [WHY], boss: []}}")
    failures = [str(first_failure(run, steps(f"expect: {{hidden: {{{each}}}}}"))) for each in WRONG]
    assert failures == [f"Step 1: {problem}" for problem in WRONG.values()]


WRONG = {
    "admin: []": "expected hidden {admin: []}, but it is {admin: [why]}.",
    "admin: [what]": "There is no field what.",
    "zed: []": "There is no test person called zed. Add them to the test people.",
}


@pytest.mark.parametrize(
    ("outcome", "data", "code"),
    [
        ("OK: {next: B, require: secret}", {}, "missing_value"),
        ("OK: {next: [{to: B, when: {secret: {gt: 77}}}]}", {}, "missing_value"),
        ("OK: {next: B}", {"amount": 78}, "invalid_value"),
        ("OK: {next: B, when: [{secret: {gt: 77}}, {amount: {eq: 1}}]}", {"amount": 2}, "no_route"),
    ],
)
def test_a_refusal_speaks_of_it_only_to_its_readers(outcome, data, code):
    fields = """fields:
      amount: {type: number}
      secret: {type: number, visible_to: "group:RED"}
      secret_copy: {type: number, computed: {sum: [amount]}, max: 77, visible_to: "group:RED"}"""
    run = play(one_state(outcome, fields, "by: anyone, edit: amount"), "start: {data: {amount: 1}}")
    told, spared = (run.send(Decide(name, "OK", data=data)).refusal for name in ("r1", "b1"))
    assert (told.code, spared.code, spared.about) == (code, code, None)
    assert "Secret" in told.message
    assert spared.message == "A field that you may not see stands in the way."
    assert "Secret" not in str(RequestView(run.situation, "b1").gaps())


def test_mail_is_worded_for_each_reader_and_an_outside_address_sees_no_restricted_field():
    run = paying(state="on_enter: TELL")
    mails = as_mailed(run.process, run.situation, events(run, Email))
    whole, partial = ("Pay: 1200", "requester gave 1200, Hi"), ("Pay: •••", "requester gave •••, Hi")
    words = {name: (mail.subject, mail.text) for mail in mails for name in mail.to | mail.addresses}
    assert words == {"r1": whole, "b1": partial, "a@example.org": partial}
    for reader, expected in (("r1", whole), ("admin", partial)):
        (mail,) = (event for event in seen_by(run, reader) if isinstance(event, Email))
        assert (mail.subject, mail.text, mail.quoted) == (*expected, {})


def test_a_webhook_carries_only_the_restricted_fields_that_it_lists():
    run = paying(state="on_enter: [ALL, SOME]")
    plain = {"memo", "contact"}
    assert [set(each.payload["data"]) for each in events(run, Webhook)] == [plain, {*plain, "salary"}]
    assert [set(each.payload["data"]) for each in seen_by(run, "admin") if isinstance(each, Webhook)] == [plain] * 2


REVIEWED = """
fields: {reviewer: {type: person, visible_to: ["group:BLUE", admins]}, memo: {}}
actions: {NOT_THEM: {by: "group:RED", not_by: "field:reviewer", count: all}}
activities:
  ASK: {type: email, to: "field:reviewer"}
  WAKE: {type: email, to: waiting}
  WATCH: {type: add_stakeholders, to: "field:reviewer"}
"""


@pytest.mark.parametrize("outcome", ['OK: {by: "field:reviewer", next: B}', "OK: {needs: NOT_THEM, next: B}"])
def test_no_list_of_people_tells_who_is_in_a_hidden_field(outcome):
    def told(reviewer, reader):
        source = one_state(f"{outcome}, LATE: {{after: 1d, next: B}}", REVIEWED, "on_enter: [ASK, WAKE, WATCH]")
        run = play(source, f"start: {{data: {{reviewer: {reviewer}}}}}")
        view = RequestView(run.situation, reader)
        seats = [[each[1:] for each in progress.seats] for progress in view.progress()]
        return view.request, view.waiting, view.seat_holders(), seats, view.gaps(), seen_by(run, reader)

    assert told("r1", "requester") == told("other", "requester")
    assert told("r1", "b1")[1].people != told("other", "b1")[1].people


def test_the_person_in_a_hidden_field_still_knows_that_it_waits_for_them():
    source = one_state('OK: {by: "field:reviewer", next: B}', REVIEWED, "on_enter: [ASK, WATCH]")
    run = play(source, "start: {data: {reviewer: r1}}")
    view, others = RequestView(run.situation, "r1"), RequestView(run.situation, "requester")
    assert (view.waiting.people, view.waits_for_others_unnamed) == ({"r1"}, False)
    assert (others.waiting.people, others.waits_for_others_unnamed) == (set(), True)
    assert [each.to for each in seen_by(run, "r1") if isinstance(each, Email)] == [{"r1"}]
    assert [each.added for each in seen_by(run, "boss") if isinstance(each, StakeholdersChanged)] == [set()]


def test_a_seat_from_a_hidden_field_is_handed_on_only_by_its_readers_and_stays_unnamed():
    source = one_state('OK: {by: "field:reviewer", next: B}', REVIEWED)
    blind = play(source.replace(", admins]", "]"), "start: {data: {reviewer: r1}}")
    answers = {str(blind.send(HandOver("admin", seat, "r3", "Ill")).refusal) for seat in ("r1", "r2")}
    assert answers == {"Who decides here depends on a field that you may not see. Move it instead."}
    run = play(source, "start: {data: {reviewer: r1}}")
    assert not run.send(HandOver("admin", "r1", "r3", "Ill")).refusal
    play(run, "as: r3, decide: OK")
    handed, taken = (each for each in seen_by(run, "requester") if isinstance(each, HandedOver | Taken))
    assert (handed.seat, taken.eligible) == ("", ())


def test_other_seats_beside_one_from_a_hidden_field_are_shown_and_can_be_handed_on():
    outcomes = 'OK: {by: manager, next: B}, NO: {by: "field:reviewer", optional: true, next: B}'
    run = play(one_state(outcomes, REVIEWED.replace(", admins]", "]")), "start: {data: {reviewer: r1}}")
    view = RequestView(run.situation, "admin")
    assert view.waiting.people == view.seat_holders() == {"boss"}
    assert not run.send(HandOver("admin", "boss", "r3", "Ill")).refusal


def test_an_edit_of_nothing_but_hidden_fields_shows_only_that_there_was_one():
    run = paying()
    run.send(Edit("r1", {"salary": 2400}))
    assert seen_by(run, "admin")[-1].changes == {}


def test_the_current_signer_of_a_line_in_a_track_sees_what_is_visible_to_the_turn():
    settings = """
    fields: {secret: {visible_to: [turn, requester]}}
    states:
      H:
        kind: start
        tracks: {T: {states: {S: {kind: start, line: manager, edit: secret, outcomes: {OK: {ends: complete}}}}}}
        outcomes: {DONE: {after: 0, when: {tracks: {all: complete}}, ends: complete}}
    """
    play(
        settings,
        """
        start: {data: {secret: x}}
        expect: {hidden: {boss: [], admin: secret}}
        as: boss, edit: {secret: y}
        as: boss, decide: T/OK
        expect: {hidden: {boss: secret}}
        """,
    )
