"""References and deadlines from a date, in stored requests."""

from datetime import UTC, datetime

import pytest
from sqlalchemy import select, update

from engine.definition.keys import KeyMap
from engine.operations.administration.verifying import verify_requests
from engine.operations.data_out.exporting import export_data
from engine.operations.requests import acting
from engine.operations.requests.mail.waiting_mail import waiting_mail
from engine.operations.requests.opening import open_request
from engine.operations.requests.redesigning.migration import migrate_requests
from engine.operations.requests.searching import Filters
from engine.operations.requests.timers import fire_due_timers
from engine.run.history.events import Reminded
from engine.run.refusal import Refusal
from engine.store.database import counters
from engine.store.tables.people import Account
from engine.store.tables.requests import RequestRow
from tests.engine.harness import document, one_state, play
from tests.live import Live

FORM = "fields: {day: {type: date}, papers: {type: file}}\nactivities: {PING: {type: email, to: waiting}}\n"
LAST_CALL = "{before_due: 4bh, run: PING}"


def numbered(pattern="EXP-{year}-{number:4}"):
    return one_state("GO: {next: END}", f"{FORM}numbering: '{pattern}'")


def dated(due="{field: day}", reminders=LAST_CALL, settings=""):
    state = f"edit: day, due_in: {due}, reminders: [{reminders}]"
    return one_state("GO: {next: END}, LATE: {after: due, next: B}", FORM + settings, state)


def is_sound(site):
    return not any(verdict.differences or verdict.unproven for verdict in verify_requests(site))


def test_a_refused_or_repeated_start_takes_no_number(any_site, clock):
    live = Live(any_site, numbered())
    assert [live.start(idempotency_key="k").request.reference for _ in range(2)] == ["EXP-2024-0001"] * 2
    for data in ({"day": "never"}, {"papers": "lost.pdf [0123456789abcdef]"}):
        with pytest.raises(Refusal):
            live.start(data=data)
    assert live.start().request.reference == "EXP-2024-0002"
    assert is_sound(any_site)


@pytest.mark.parametrize(
    ("pattern", "references"),
    [
        ("N{number:1}", "N1 N2 N3 N4"),
        ("{year}-{number}", "2024-1 2024-2 2024-3 2025-1"),
        ("{year}{month}-{number}", "202401-1 202401-2 202402-1 202502-1"),
    ],
)
def test_the_count_starts_afresh_with_what_the_pattern_names(site, clock, pattern, references):
    live, given = Live(site, numbered(pattern)), []
    for days in (0, 1, 30, 366):
        clock.advance(days=days)
        given.append(live.start().request.reference)
    assert given == references.split()


def test_the_count_is_the_processs_own_and_goes_on_in_a_new_version(site, clock):
    live = Live(site, numbered())
    first = live.start()
    other = Live(site, document_of_other(), "Q")
    live.publish(numbered("X{year}/{number}"))
    assert (other.start().request.reference, live.start().request.reference) == ("EXP-2024-0001", "X2024/2")
    report = migrate_requests(site, live["admin"], "P", 1, 2, keep_votes=True)
    assert report.references == {first.id: "EXP-2024-0001"}
    assert open_request(site, live["admin"], first.id).request.reference == "EXP-2024-0001"


def document_of_other():
    from_p = document(numbered())
    return from_p.model_copy(update={"processes": KeyMap({"Q": from_p.processes["P"]})})


def test_the_reference_is_searched_and_exported(site, clock):
    live = Live(site, numbered())
    _, second = live.start(), live.start()
    live.decide(second, "admin", "GO")
    assert live.found("admin", text="exp-2024-0002") == [second.id]
    for name in ("requests.csv", "visits.csv", "history.xes"):
        assert b"EXP-2024-0002" in b"".join(export_data(site, live["admin"], name, Filters(), "all")[2])


def test_the_waiting_mail_names_the_reference():
    run = play(numbered(), "start: {title: Desk}")
    assert waiting_mail(run.situation, run.history)[0] == "Waiting for you: EXP-2024-0001 Desk"


def test_a_title_with_a_name_that_has_since_changed_still_verifies(site):
    live = Live(site, dated(settings="title: Of {requester}"))
    live.start()
    with site.database.write_session() as session:
        counters.advance(session, "people")
        session.execute(update(Account).values(display_name="Renamed"))
    assert live.start().request.title == "Of Renamed"
    assert is_sound(site)


def test_the_worker_wakes_a_request_at_the_times_that_its_date_now_gives(any_site, clock):
    live = Live(any_site, dated())
    started = live.start(data={"day": "2024-01-09"})
    acting.edit(any_site, live["admin"], started.id, {"day": "2024-01-11"})
    with any_site.database.read_connection() as connection:
        assert [each.hour for each in connection.execute(select(RequestRow.wake_at, RequestRow.due)).one()] == [13, 17]
    for day, hour, woken in ((11, 12, 0), (11, 13, 1), (11, 16, 0), (11, 17, 1)):
        clock.now = datetime(2024, 1, day, hour, tzinfo=UTC)
        assert fire_due_timers(any_site) == woken
        assert is_sound(any_site)
    assert open_request(any_site, live["admin"], started.id).request.state == "B"


@pytest.mark.parametrize(
    ("old", "new", "day", "due", "reminders"),
    [
        (dated(), dated(reminders=f"{{after: 9d, run: PING}}, {LAST_CALL}"), "2024-01-08", 8, 1),
        (dated(), dated("{field: day, after: 1d}", "{before_due: 2d, run: PING}"), "2024-01-08", 9, 2),
        (dated("9d"), dated(), "2024-01-08", 8, 1),
        (dated("9d"), dated(), None, None, 0),
        (dated(), dated("3d"), None, 11, 0),
    ],
    ids=["same due date", "another due date", "newly by a date", "by a blank date", "no longer by a date"],
)
def test_a_migration_takes_the_new_deadline_and_reminds_once_for_each(site, clock, old, new, day, due, reminders):
    live = Live(site, old)
    started = live.start(data={"day": day})
    clock.advance(hours=5)
    live.publish(new)
    migrate_requests(site, live["admin"], "P", 1, 2, keep_votes=True)
    view = open_request(site, live["admin"], started.id)
    assert (view.version, view.request.due and view.request.due.day) == (2, due)
    assert view.visits[-1].due == view.request.due
    assert sum(isinstance(event, Reminded) for event in view.history) == reminders
    assert is_sound(site)
