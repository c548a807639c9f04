from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from io import BytesIO
from threading import Barrier

import pytest
from sqlalchemy import select

from engine.operations.access import CONSOLE
from engine.operations.designs.processes import set_archived
from engine.operations.errors import NotFound
from engine.operations.idempotency import KeyReused
from engine.operations.requests import acting
from engine.operations.requests.attachments import upload_file
from engine.operations.requests.mail.telling import tell_newly_waited
from engine.operations.requests.opening import get_request, open_request
from engine.operations.site import Site
from engine.run.commands import AddStakeholders, HandOver, Move
from engine.run.history.events import Commented, Taken, Voted
from engine.run.refusal import Refusal
from engine.store.site.settings import Smtp, change_settings
from engine.store.tables.delivery import OutboxRow
from engine.store.tables.requests import HistoryRow
from tests.accounts import statements
from tests.engine.harness import one_state
from tests.live import Live

TWENTY = [f"p{number}" for number in range(20)]
CROWD = "test_people: {" + ", ".join(f"{name}: {{groups: RED}}" for name in TWENTY) + "}"
BY_RED = one_state("OK: {next: B}, AGAIN: {next: A}", state="by: group:RED, edit: memo")


def at_once(site, call, arguments):
    """Through two sites that share only the database, as two web processes do. Gives results and refusals."""
    sites, barrier = (site, Site.open(site.home)), Barrier(len(arguments))

    def attempt(number, argument):
        barrier.wait()
        try:
            return call(sites[number % 2], argument)
        except (Refusal, KeyReused) as refusal:
            return refusal

    with ThreadPoolExecutor(len(arguments)) as threads:
        results = list(threads.map(attempt, range(len(arguments)), arguments))
    sites[1].database.engine.dispose()
    return results


def happened(live, stored, kind):
    return [event for event in open_request(live.site, live["admin"], stored.id).history if isinstance(event, kind)]


def refusal_of(call, *arguments, **settings):
    with pytest.raises(Refusal) as refusal:
        call(*arguments, **settings)
    return refusal.value


def set_up_mail(site):
    with site.database.write_session() as session:
        change_settings(session, address="https://flow.example", smtp=Smtp(host="localhost", sender="w@example.org"))


def outbox(site):
    with site.database.read_connection() as connection:
        return connection.execute(select(OutboxRow.kind, OutboxRow.recipient, OutboxRow.body).order_by("id")).all()


def test_twenty_conflicting_decisions_have_one_winner_and_the_rest_are_stale(any_site):
    live = Live(any_site, one_state("YES: {next: B}, NO: {next: END}", CROWD, "by: group:RED"))
    stored = live.start()

    def decide(site, name):
        return acting.decide(site, live[name], stored.id, ("YES", "NO")[len(name) % 2], revision=1)

    results = at_once(any_site, decide, TWENTY)
    assert Counter(getattr(result, "code", "won") for result in results) == {"won": 1, "stale": 19}
    assert len(happened(live, stored, Voted)) == len(happened(live, stored, Taken)) == 1


def test_twenty_simultaneous_votes_all_count(any_site):
    actions = "actions: {EVERYONE: {by: group:RED, count: all}}"
    live = Live(any_site, one_state("OK: {needs: EVERYONE, next: END}", f"{CROWD}\n{actions}"))
    stored = live.start()
    at_once(any_site, lambda site, name: acting.decide(site, live[name], stored.id, "OK", revision=1), TWENTY)
    assert [taken.deciders for taken in happened(live, stored, Taken)] == [set(TWENTY)]


def test_a_page_left_open_since_an_earlier_visit_decides_nothing(any_site):
    live = Live(any_site, BY_RED)
    stored = live.decide(live.start(), "r1", "AGAIN", revision=1)
    assert refusal_of(live.decide, stored, "r1", "AGAIN", revision=1).code == "stale"
    assert len(happened(live, stored, Taken)) == 1


def test_many_clicks_with_one_key_start_once_and_decide_once(any_site):
    live = Live(any_site, BY_RED)
    started = at_once(any_site, lambda site, _: acting.start(site, live["r1"], "P", idempotency_key="a"), range(8))
    assert [{stored.id for stored in started}] == [set(live.found("admin"))] and len(live.found("admin")) == 1

    def decide(site, _):
        return acting.decide(site, live["r2"], started[0].id, "AGAIN", revision=1, idempotency_key="a")

    assert [stored.request.revision for stored in at_once(any_site, decide, range(8))] == [2] * 8
    assert len(happened(live, started[0], Voted)) == 1


def test_a_key_serves_one_command(any_site):
    live = Live(any_site, BY_RED)
    ids = [live.start().id for _ in range(4)]
    results = at_once(any_site, lambda site, id_: acting.decide(site, live["r1"], id_, "OK", idempotency_key="a"), ids)
    assert sum(isinstance(result, KeyReused) for result in results) == 3
    assert len(live.found("admin", state="B")) == 1
    with pytest.raises(KeyReused):
        live.start("r1", idempotency_key="a")


def test_a_refusal_leaves_its_key_unused_but_an_edit_that_changed_nothing_does_not(any_site):
    live = Live(any_site, BY_RED)
    stored = live.start(data={"memo": "Old"})
    refusal_of(live.decide, stored, "r1", "MAYBE", idempotency_key="a")
    acting.edit(any_site, live["r1"], stored.id, {"memo": "Old"}, idempotency_key="a")
    acting.edit(any_site, live["r2"], stored.id, {"memo": "New"})
    assert acting.edit(any_site, live["r1"], stored.id, {"memo": "Old"}, idempotency_key="a").request.data == {
        "memo": "New"
    }


def test_a_decision_with_a_key_an_edit_and_mail_takes_nine_statements(any_site):
    settings = "activities: {TELL: {type: email, to: requester, text: '{url}'}}"
    live = Live(any_site, one_state("OK: {next: B, then: TELL}", settings, "by: group:RED, edit: memo, due_in: 1d"))
    set_up_mail(any_site)
    stored = live.start(data={"memo": "Old"})
    with statements(any_site) as seen:
        live.decide(stored, "r1", "OK", revision=1, data={"memo": "New"}, idempotency_key="a")
    assert len(seen) == 9
    assert ("email", "requester", f"https://flow.example/requests/{stored.id}") in outbox(any_site)


def test_people_are_told_once_when_they_begin_to_be_waited_for(site):
    actions = "actions: {TWO: {by: group:RED, count: 2}}"
    live = Live(site, one_state("OK: {needs: TWO, next: B}", actions))
    set_up_mail(site)
    stored = live.start()
    for name in ("r1", "r2"):
        tell_newly_waited(site)
        live.decide(stored, name, "OK")
    tell_newly_waited(site)
    assert [row.recipient for row in outbox(site)] == ["both", "r1", "r2", "r3", "admin"]


def test_an_outsider_learns_nothing_from_any_command(any_site):
    live = Live(any_site, BY_RED)
    stored = live.decide(live.start(), "r1", "AGAIN")
    for request_id in (stored.id, 999, 0, 10**30):
        for attempt in (
            lambda *about: acting.decide(*about, "OK"),
            lambda *about: acting.decide(*about, "OK", revision=1),
            lambda *about: acting.edit(*about, {"memo": "Mine"}),
            lambda *about: acting.comment(*about, "Hello"),
            lambda *about: acting.send(*about, Move("other", "B", "Because")),
            lambda *about: acting.send(*about, AddStakeholders("other", ["other"])),
            open_request,
        ):
            with pytest.raises(NotFound, match=f"no request {request_id} that you may see"):
                attempt(any_site, live["other"], request_id)


def test_interventions_notes_and_stakeholders_reach_inboxes_and_history(any_site):
    live = Live(any_site, one_state("OK: {next: B}", state="by: manager"))
    stored = live.start()
    about = (any_site, live["admin"], stored.id)
    live.send(stored, HandOver("admin", "boss", "other", "On leave"))
    assert (live.found("other", "waiting"), live.found("boss", "waiting")) == ([stored.id], [])
    live.send(stored, AddStakeholders("admin", ["B1"]))
    live.send(stored, Move("admin", "END", "Done by phone"))
    assert (live.found("b1"), live.found("other")) == ([stored.id], [])
    acting.comment(any_site, live["b1"], stored.id, " 고맙습니다 ")
    assert [(note.actor, note.text) for note in happened(live, stored, Commented)] == [("b1", "고맙습니다")]
    assert refusal_of(acting.comment, *about, " ").code == "missing_value"
    assert refusal_of(acting.comment, *about, "a\0b").code == "invalid_value"


def test_a_file_must_be_the_actors_own_upload_and_serves_one_request(any_site):
    live = Live(any_site, one_state("OK: {next: B}", "fields: {quotes: {type: file}}", "by: group:RED, edit: quotes"))
    first, second = (upload_file(any_site, live[name], "quote.pdf", BytesIO(b"-")) for name in ("requester", "r1"))
    assert refusal_of(live.start, data={"quotes": [second]}).about == "quotes"
    stored = live.start(data={"quotes": [first]})
    assert refusal_of(live.start, data={"quotes": [first]}).code == "invalid_value"
    assert live.found("admin") == [stored.id]
    assert live.decide(stored, "r1", "OK", data={"quotes": [first, second]}).request.data["quotes"] == (first, second)


def test_a_start_needs_the_latest_form_of_a_process_that_is_not_archived(any_site):
    live = Live(any_site, BY_RED)
    live.publish(one_state("OK: {next: B}"))
    assert refusal_of(live.start, version=1).code == "stale"
    stored = live.start(version=2)
    set_archived(any_site, CONSOLE, "P", True)
    for key in ("P", "UNKNOWN", "\0"):
        with pytest.raises(NotFound):
            acting.start(any_site, live["r1"], key)
    assert live.decide(stored, "admin", "OK").request.state == "B"


def test_a_page_shows_what_is_due_before_the_worker_comes_and_its_form_works(site, clock):
    live = Live(site, one_state("LATE: {after: 1d, next: B}"))
    stored = live.start()
    clock.advance(days=2)
    shown = get_request(site, live["admin"], stored.id)
    assert (shown.request.state, live.found("admin", state="A")) == ("B", [stored.id])
    assert refusal_of(live.decide, stored, "admin", "GO", revision=1).code == "stale"
    assert live.found("admin", state="B") == [stored.id]
    assert live.decide(stored, "admin", "GO", revision=shown.request.revision).request.status == "complete"


def test_history_rows_hold_each_move(any_site, clock):
    live = Live(
        any_site,
        """
        states:
          A: {kind: start, due_in: 1h, outcomes: {OK: {next: ROUTE}}}
          ROUTE: {outcomes: {ON: {after: 0, next: END.WON}}}
          END: {kind: complete, outcomes: {WON: {}, REOPEN: {next: A}}}
        """,
    )
    stored = live.start()
    for outcome in ("OK", "REOPEN"):
        clock.advance(hours=2)
        live.decide(stored, "admin", outcome)
    columns = (getattr(HistoryRow, name) for name in ("state", "outcome", "next_state", "status"))
    with any_site.database.read_connection() as connection:
        assert connection.execute(select(*columns).where(HistoryRow.sequence > 1).order_by("sequence")).all() == [
            ("A", "OK", "ROUTE", "open"),
            ("ROUTE", "ON", "END", "open"),
            ("END", "WON", None, "complete"),
            ("END", "REOPEN", "A", "open"),
        ]
