"""Approval lines on a site: the inbox, who is told, and migration."""

from dataclasses import replace

import pytest
from sqlalchemy import select

from engine.operations.access import CONSOLE
from engine.operations.administration.stuck_requests import troubled_processes
from engine.operations.administration.verifying import verify_requests
from engine.operations.people.absences import add_absence
from engine.operations.people.users import open_user, set_active, update_user
from engine.operations.requests.last_line import last_line
from engine.operations.requests.mail.telling import tell_newly_waited
from engine.operations.requests.opening import open_request
from engine.operations.requests.redesigning.migration import migrate_requests
from engine.run.commands import Edit, HandOver
from engine.run.history.events import Taken
from engine.store.tables.delivery import OutboxRow
from tests.live import Live

pytest_plugins = ["tests.servers"]

PROCESS = """
fields: {amount: {type: number}, signers: {type: person, multiple: true}}
states:
  L:
    kind: start
    line: [managers, field:signers]
    due_in: 2d
    edit: amount
    outcomes: {SIGN: {next: [next_in_line, {to: AFTER, otherwise: true}]}}
  AFTER: {by: "decider:L", outcomes: {OK: {ends: complete}}}
test_people: {requester: {manager: m1}, m1: {manager: m2}, m2: {manager: m3}, x: {}, y: {}}
"""
EVERYONE = ("m1", "m2", "m3", "x", "y")


def waited(live):
    return [name for name in EVERYONE if live.found(name, "waiting")]


def set_manager(live, name, manager):
    update_user(live.site, CONSOLE, name, replace(open_user(live.site, CONSOLE, name).details, manager=manager))


def told_after(live, change):
    def mails():
        with live.site.database.read_connection() as connection:
            return list(connection.scalars(select(OutboxRow.recipient).order_by(OutboxRow.id)))

    tell_newly_waited(live.site)
    before = mails()
    change()
    tell_newly_waited(live.site)
    return mails()[len(before) :]


def is_verified(live):
    return not any(verdict.differences or verdict.unproven for verdict in verify_requests(live.site))


def test_the_inbox_follows_the_turn(any_site):
    live = Live(any_site, PROCESS)
    stored = live.start(data={"signers": ["y", "x"]})
    for name in ("m1", "m2", "m3", "y"):
        assert waited(live) == [name]
        live.decide(stored, name, "SIGN")
        assert live.found(name) == [stored.id]
    live.send(stored, Edit("x", {"amount": 5}))
    assert waited(live) == ["m1"]
    assert is_verified(live)


@pytest.mark.parametrize(("of", "manager", "turn"), [("requester", "x", "x"), ("m1", "y", "y"), ("m2", "", "m3")])
def test_a_change_of_manager_reaches_an_open_request_and_is_told(site, mail_server, of, manager, turn):
    live = Live(site, PROCESS)
    mail_server.set_up(site)
    stored = live.start(data={"signers": ["m3"]})
    for name in ("m1", "m2"):
        live.decide(stored, name, "SIGN")
    assert told_after(live, lambda: set_manager(live, of, manager)) == [turn] * (turn != "m3")
    assert waited(live) == [turn]
    live.decide(stored, turn, "SIGN")
    assert is_verified(live)


def test_a_deactivated_person_leaves_it_stuck_and_the_admins_are_told(site, mail_server):
    live = Live(site, PROCESS)
    mail_server.set_up(site)
    stored = live.decide(live.start(), "m1", "SIGN")
    assert told_after(live, lambda: set_active(site, CONSOLE, "m2", False)) == ["admin"]
    assert (waited(live), live.found("admin", stuck=True)) == ([], [stored.id])
    [(cause, _)] = troubled_processes(site, CONSOLE)[0].causes
    assert cause[:2] == ("deactivated", "m2")
    assert told_after(live, lambda: live.send(stored, HandOver("admin", "m2", "m1", "Left"))) == ["m1"]
    assert waited(live) == ["m1"]
    live.decide(stored, "m1", "SIGN")
    assert waited(live) == ["m3"]


def test_a_circle_that_leaves_no_way_on_is_told_and_named(site, mail_server):
    live = Live(site, PROCESS.replace("[next_in_line, {to: AFTER, otherwise: true}]", "next_in_line"))
    mail_server.set_up(site)
    live.decide(live.start(), "m1", "SIGN")
    assert told_after(live, lambda: set_manager(live, "m2", "m1")) == ["admin"]
    [(cause, _)] = troubled_processes(site, CONSOLE)[0].causes
    assert cause[:2] == ("circle", "m1")


def test_someone_who_has_signed_can_still_stand_in_for_the_next(site, clock):
    live = Live(site, PROCESS)
    live.decide(live.start(), "m1", "SIGN")
    add_absence(site, live["m2"], "m2", "m1", site.now(), site.now().replace(year=2100))
    assert waited(live) == ["m1", "m2"]


def test_the_managers_as_a_target_find_what_is_theirs(any_site):
    states = "states: {A: {kind: start, by: managers, outcomes: {OK: {ends: complete}}}}"
    live = Live(any_site, f"visible_to: managers\n{states}\n{PROCESS.splitlines()[-1]}")
    stored = live.start()
    assert waited(live) == ["m1", "m2", "m3"]
    set_manager(live, "m2", "x")
    assert waited(live) == ["m1", "m2", "x"]
    live.decide(stored, "m1", "OK")
    assert (live.found("x"), live.found("m3")) == ([stored.id], [])


@pytest.mark.parametrize(
    ("old", "new", "states", "turn", "visits", "deciders"),
    [
        ("due_in: 2d", "due_in: 3d", {}, "m2", 2, "m1 m2 m3"),
        ("[managers, ", "[user:x, managers, ", {}, "x", 3, "m1 m2 m3 x"),
        ("L", "K", {"L": "K"}, "m1", 3, "m1 m2 m3"),
    ],
)
def test_a_migration_keeps_the_signatures_of_a_line_that_stays(site, old, new, states, turn, visits, deciders):
    live = Live(site, PROCESS)
    stored = live.decide(live.start(), "m1", "SIGN")
    live.publish(PROCESS.replace(old, new))
    migrate_requests(site, live["admin"], "P", 1, 2, keep_votes=False, states=states)
    assert (waited(live), len(open_request(site, live["admin"], stored.id).visits)) == ([turn], visits)
    while stored.request.state != "AFTER":
        stored = live.decide(stored, *waited(live), "SIGN")
    assert waited(live) == deciders.split()
    assert is_verified(live)


def test_a_hidden_field_does_not_show_through_the_line(site):
    live = Live(site, PROCESS.replace("multiple: true", "multiple: true, visible_to: requester"))
    stored = live.start(data={"signers": ["x", "y"]})
    for name in ("m1", "m2", "m3"):
        live.decide(stored, name, "SIGN")

    def seen_by(name):
        view = open_request(site, live[name], stored.id)
        return [place.person for place in view.lines(view.history)[0].places], sorted(view.waiting.people)

    assert seen_by("requester") == (list(EVERYONE), ["x"])
    assert seen_by("m1") == (["m1", "m2", "m3"], [])
    assert seen_by("x") == (["m1", "m2", "m3", "x"], ["x"])
    history = open_request(site, live["m1"], stored.id).history
    assert [event.turn for event in history if isinstance(event, Taken)] == ["m1", "m2", "m3"]


def test_the_last_line_is_the_requesters_own_without_those_who_have_left(site):
    live = Live(site, PROCESS)
    assert last_line(site, live["requester"], live.process) == {}
    live.start(data={"signers": ["x"]})
    live.start(data={"signers": ["y", "m3", "x"]})
    live.start("m1", data={"signers": ["x"]})
    set_active(site, CONSOLE, "m3", False)
    assert last_line(site, live["requester"], live.process) == {"signers": ["y", "x"]}
