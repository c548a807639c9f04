"""Waypost, through the operations that its pages and API call."""

from datetime import UTC, datetime
from itertools import count
from uuid import uuid4

from benchmarks import explore, shapes
from benchmarks.hiring import grow
from benchmarks.peers.work import (
    BATCH,
    CLOSED,
    HAPPY_PATH,
    INBOX_OWNER,
    MEMBERS,
    OPEN_REQUESTS,
    TRACKS,
    deciding,
    listing,
    timed,
)
from benchmarks.processes import job_application, parallel_block
from benchmarks.sites import site_in
from engine import Decide, Start, compile_document, step
from engine.checks.thorough import check
from engine.operations.errors import NotFound
from engine.operations.requests import acting
from engine.operations.requests.mail.telling import tell_newly_waited
from engine.operations.requests.opening import open_request
from engine.operations.requests.searching import find_requests
from engine.run.history.events import Taken
from engine.run.refusal import Refusal
from engine.scenarios.playing.cast import cast_of, people_of
from engine.store.site.settings import Smtp, change_settings
from tests.live import Live

NAMES = {user: state.lower() for user, state in MEMBERS}


def has_whole_history(request, history):
    decisions = [event for event in history if isinstance(event, Taken) and event.actor]
    return request.state == CLOSED and len(decisions) == len(HAPPY_PATH)


def in_memory(_folder):
    process = compile_document(job_application())["P"]
    people = people_of(process, cast_of(process))

    def create():
        return [step(process, None, Start("requester"), people, datetime.now(UTC)).request, []]

    def decide(life, user, outcome):
        life[0], events, refusal = step(process, life[0], Decide(NAMES[user], outcome), people, datetime.now(UTC))
        if refusal:
            raise refusal
        life[1] += events

    return deciding(create, decide, lambda life: has_whole_history(*life), Refusal)


def stored(folder, synchronous, keys="with keys"):
    """A page sends the revision that it showed and an idempotency key. The API's callers may leave the key out."""
    return _deciding(Live(site_in(folder, synchronous=synchronous), job_application()), keys)


def parallel(folder):
    levels = {user: track for user, state in MEMBERS for track, states in TRACKS.items() if state in states}
    return _deciding(Live(site_in(folder, synchronous="NORMAL"), parallel_block()), "with keys", levels=levels)


def mailing(folder, and_telling=None):
    """With a mail server set. Nothing is sent. `and_telling` adds the worker's finding of readers, after each step."""
    live, decided = Live(site_in(folder, synchronous="NORMAL"), job_application()), count(1)
    with live.site.database.write_session() as session:
        change_settings(session, address="https://waypost.test", smtp=Smtp(host="mail.test", sender="w@example.org"))

    def tell():
        if next(decided) % BATCH == 0:
            tell_newly_waited(live.site)

    return _deciding(live, "with keys", and_telling and tell)


def _deciding(live, keys, then=None, levels=None):
    """`levels` has the track in which each user decides."""
    site, actors = live.site, {user: live[name] for user, name in NAMES.items()}
    prefixes = {user: f"{levels[user]}/" if levels else "" for user in NAMES}
    tracks_begun = len(TRACKS) if levels else 0

    def create():
        return live.start().id, [uuid4().hex if keys == "with keys" else None for _ in HAPPY_PATH]

    def decide(request, user, outcome):
        seen = tracks_begun + user  # Each visit that began before has raised the revision.
        acting.decide(
            site, actors[user], request[0], prefixes[user] + outcome, revision=seen, idempotency_key=request[1].pop()
        )
        if then:
            then()

    def is_closed(request):
        opened = open_request(site, live["admin"], request[0])
        return has_whole_history(opened.request, opened.history)

    return deciding(create, decide, is_closed, NotFound)


def inbox(folder):
    live = Live(site_in(folder), job_application())
    live.start()
    for done in range(len(HAPPY_PATH)):
        request = live.start()
        for user, outcome in HAPPY_PATH[:done]:
            live.decide(request, NAMES[user], outcome)
    grow(live, OPEN_REQUESTS)
    return listing(lambda: find_requests(live.site, live[NAMES[INBOX_OWNER]], "waiting").items)


def exploring(_folder, size, shape="chain"):
    process = explore.compiled(getattr(shapes, shape)(int(size)))

    def all_checks():
        report = check(process)
        assert report.complete and not any(finding.severity == "error" for finding in report.findings)

    return lambda: timed(all_checks, 3)
