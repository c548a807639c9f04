from dataclasses import replace

import pytest

from engine.run.commands import Start
from engine.run.history.events import Email, Noted, Webhook
from engine.scenarios.playing.dry_run import REQUEST_URL, DryRun
from tests.engine.harness import events, one_state, play, process


def running(activity, outcome=""):
    return one_state(f"GO: {{next: B, then: X, {outcome}}}", f"activities: {{X: {{{activity}}}}}")


def test_activities_run_from_the_outcome_the_option_the_next_state_and_the_preset_and_all_see_the_decision():
    run = play(
        """
        activities: {N4: &note {type: note, text: "{actor} {outcome} {note}"}, N3: *note, N2: *note, N1: *note}
        states:
          A: {kind: start, outcomes: {GO: {then: N1, next: {to: Z.WON, then: N2}}}}
          Z: {kind: complete, on_enter: N3, outcomes: {WON: {then: N4}}}
        """,
        "start: {}\ndecide: GO, note: fine\nexpect: {ran: [N1, N2, N3, N4]}",
    )
    assert {note.text for note in events(run, Noted)} == {"admin Go fine"}


def test_an_activity_sees_the_starter_and_no_actor_for_the_clock():
    settings = "activities: {X: {type: note, text: '{actor}/{outcome}'}}"
    run = play(one_state("LATE: {after: 1h, next: B, then: X}", settings, "on_enter: X"), "start: {}\nwait: 1h")
    assert [note.text for note in events(run, Noted)] == ["requester/", "/Late"]


def test_targets_are_resolved_when_the_activity_runs_but_waiting_once_at_rest():
    play(
        """
        activities:
          EARLY: {type: email, to: stakeholders}
          WATCH: {type: add_stakeholders, to: group:BLUE}
          UNWATCH: {type: remove_stakeholders, to: group:RED}
          LATE: {type: email, to: stakeholders}
          NEXT: {type: email, to: waiting}
        states:
          A:
            kind: start
            on_enter: [NEXT, EARLY, WATCH, LATE, UNWATCH]
            outcomes: {ON: {after: 0, by: admins, next: B}}
          B: {by: manager, outcomes: {GO: {next: A}}}
        """,
        "start: {}\nexpect: {sent: {EARLY: [], LATE: [b1, both], NEXT: [boss]}, stakeholders: [b1]}",
    )


def test_placeholders_are_filled_once_and_nothing_is_evaluated():
    text = (
        "{title}|{state}|{outcome}|{qualifier}|{note}|{actor}|{requester}|{url}|{AMOUNT}|{size}|{x}|{title.__class__}"
    )
    run = play(
        running(f"type: note, text: '{text}'", "qualifiers: [IN_PART]"),
        "start: {title: '{note}', data: {amount: 1.50}}\ndecide: GO, qualifier: IN_PART, note: '{{7*7}}'",
    )
    filled = "{note}|B|Go|In part|{{7*7}}|admin|requester|URL|1.50||{x}|{title.__class__}"
    assert events(run, Noted)[0].text == filled.replace("URL", REQUEST_URL)


def test_a_subject_is_one_line_whatever_the_title_holds():
    run = play(running("type: email, to: manager"), 'start: {title: "Hi\\r\\nBcc: x"}\ndecide: GO')
    assert [(email.to, email.subject) for email in events(run, Email)] == [({"boss"}, "Hi Bcc: x")]


@pytest.mark.parametrize(
    ("value", "outcome", "owner"),
    [
        ("'{actor}'", "", "admin"),
        ("'{actor}'", "after: 0", "r1"),
        ("'{requester}'", "", "requester"),
        ("'{memo}'", "", "r2"),
        ("BOSS", "", "boss"),
        ("ghost", "", "r1"),
        ("null", "", "null"),
    ],
)
def test_set_field_fills_or_clears_a_person_field_and_the_clock_is_no_actor(value, outcome, owner):
    run = DryRun(process(running(f"type: set_field, field: owner, value: {value}", outcome)))
    run.people = replace(run.people, display_names={"admin": "The admin", "requester": "The requester"})
    play(run, f"start: {{data: {{owner: r1, memo: r2}}}}\n{'' if outcome else 'decide: GO'}")
    play(run, f"expect: {{state: B, data: {{owner: {owner}}}}}")


def test_a_webhook_names_its_endpoint_and_carries_the_entity_and_exact_numbers():
    run = DryRun(process(running("type: webhook, endpoint: ledger")))
    run.send(Start("requester", data={"amount": "0.10"}, entity="oid:1.2.410.7"))
    (hook,) = events(play(run, "decide: GO"), Webhook)
    assert (hook.endpoint, hook.payload["entity"], hook.payload["data"]) == (
        "ledger",
        "oid:1.2.410.7",
        {"amount": "0.10"},
    )


def test_files_are_copied_each_by_itself():
    settings = """
    fields: {drafts: {type: file}, signed: {type: file}}
    activities: {X: {type: set_field, field: signed, value: "{drafts}"}}
    """
    play(
        one_state("GO: {next: B, then: X}", settings),
        """
        start: {data: {drafts: [a.pdf, b.pdf]}}
        decide: GO
        expect: {data: {signed: [a.pdf, b.pdf]}}
        """,
    )
