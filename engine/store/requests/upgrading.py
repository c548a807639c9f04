"""Working out again what follows from each request, once a migration has marked that as outdated.

Migrations import none of our code, which would change under them. This runs after the last, in their transaction.
"""

from collections import Counter
from datetime import UTC, datetime
from functools import cache

from msgspec import structs
from sqlalchemy import Connection, bindparam, delete, insert, update

from engine.definition.compiled import Process
from engine.run.handlers.interventions import held_as
from engine.run.history.events import Event, Migrated, Voted
from engine.run.moving.routing import live_outcomes
from engine.run.seats.eligibility import pools_of
from engine.run.seats.people import People
from engine.run.situation import Situation
from engine.store.designs.versions import load_version
from engine.store.requests import terms
from engine.store.requests.encoding import snapshot_of
from engine.store.requests.history import events_of, load_entries
from engine.store.requests.news import judge_all_again
from engine.store.requests.older_forms import is_first_form
from engine.store.requests.open_counts import count_open_afresh
from engine.store.requests.stored import ROWS, read_request
from engine.store.requests.words import file_words, forget_all_words, grams_of
from engine.store.site.people import in_process, load_everyone
from engine.store.tables.requests import RequestRow, RequestTerm
from engine.store.tables.site import SiteSetting

BATCH = 2_000


def renew_outdated_requests(connection: Connection) -> None:
    """Their snapshots, search texts, terms, words and counts. The worker finds out which are stuck."""
    if not connection.execute(delete(SiteSetting).filter_by(name="requests_outdated")).rowcount:
        return

    @cache
    def design(process_id: int, number: int) -> tuple[Process, People]:
        return load_version(connection, process_id, number).process, in_process(connection, everyone, process_id)

    everyone, now, last_id = load_everyone(connection), datetime.now(UTC), 0
    connection.execute(delete(RequestTerm))
    forget_all_words(connection)
    while rows := connection.execute(ROWS.where(RequestRow.id > last_id).order_by(RequestRow.id).limit(BATCH)).all():
        histories = load_entries(connection, (row.id for row in rows if is_first_form(row.snapshot)))
        renewed, words, filed = [], [], list[dict[str, object]]()
        for row in rows:
            situation = read_request(row, *design(row.process_id, row.version), "", now).situation
            if row.id in histories:
                _recall_what_the_first_form_lacks(situation, events_of(histories[row.id]))
            request = situation.request
            renewed.append({"one": row.id, "snapshot": snapshot_of(request), "search_text": terms.search_text(request)})
            filed += ({"term": term, "request_id": row.id} for term in terms.terms_of(row.process_id, situation))
            words.append((row.id, grams_of(situation)))
        file_words(connection, words)
        connection.execute(update(RequestRow).where(RequestRow.id == bindparam("one")), renewed)
        connection.execute(insert(RequestTerm), filed)
        last_id = rows[-1].id
    count_open_afresh(connection)
    judge_all_again(connection)


def _recall_what_the_first_form_lacks(situation: Situation, history: list[Event]) -> None:
    """It counted a stand-in as a voter for good, and knew neither who migrated nor as what a seat was handed on."""
    request, votes = situation.request, [event for event in history if isinstance(event, Voted)]
    stood_in: dict[str, dict[str, datetime]] = {}
    for vote in votes:
        if vote.actor != vote.seat:
            stood_in.setdefault(vote.actor, {})[vote.seat] = vote.at
    past = Counter(vote.seat for vote in votes) - Counter(request.visit.votes.keys())
    request.past_voters -= stood_in.keys() - past.keys()
    request.stood_in = stood_in
    request.migrated_by = frozenset(event.actor for event in history if isinstance(event, Migrated))
    if request.visit.handed:
        pools = [pool for outcome in live_outcomes(situation).values() for pool in pools_of(situation, outcome)]
        handed_as = {holder: held_as(pools, holder) for holder in request.visit.handed}
        request.visit = structs.replace(request.visit, handed_as=handed_as)
