"""How many requests are stuck in each process, and what would free them. A site admin sees none of their content."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Literal, NamedTuple

from sqlalchemy import select

from engine.definition.targets import Managers, Target
from engine.definition.targets.target import KeptIn
from engine.definition.words.parts import referent_label
from engine.operations.access import Actor, label_of, require_site_admin
from engine.operations.requests.judging import terms_unjudged
from engine.operations.site import Site
from engine.run.seats.eligibility import tallies
from engine.run.seats.people import manager_circles
from engine.run.situation import Situation
from engine.run.standing.waiting import stuck_levels
from engine.run.view.hiding import gives_away
from engine.store.requests.stuck import suspect_rows
from engine.store.tables.drafts import ProcessRow
from engine.store.tables.people import Account


class Cause(NamedTuple):
    kind: KeptIn | Literal["deactivated", "unknown", "circle", "other"]
    name: str = (
        ""  # a group's label, or the user name of whoever has no active account or no manager, or is in a circle
    )
    label: str = ""  # that person's full name


class Trouble(NamedTuple):
    """A request may have several causes."""

    process: str
    label: str
    admins: list[str]  # the full names of those who are active
    stuck: int
    causes: list[tuple[Cause, int]]


def troubled_processes(site: Site, actor: Actor) -> list[Trouble]:
    """Those with stuck requests, or with no active admin."""
    require_site_admin(actor)
    stuck, causes = Counter[int](), defaultdict[int, Counter[Cause]](Counter)
    with site.database.read_session() as session:
        connection, now, accounts = session.connection(), site.now(), set(session.scalars(select(Account.name)))
        for row in suspect_rows(connection, now, terms_unjudged(site, connection)):
            stored = site.stored_request(connection, row, now)
            if levels := stuck_levels(stored.situation):
                stuck[stored.process_id] += 1
                causes[stored.process_id].update(
                    {cause for track in levels for cause in _causes(stored.situation.at(track), accounts)}
                )
        troubles = []
        for process in session.scalars(select(ProcessRow).order_by(ProcessRow.folded_key)).all():
            people = site.people(session, process.id)
            admins = sorted(map(people.display, people.admins & people.active))
            if stuck[process.id] or not (admins or process.archived):
                its_causes = sorted(causes[process.id].items())
                troubles.append(Trouble(process.key, label_of(process), admins, stuck[process.id], its_causes))
        return troubles


def _causes(situation: Situation, accounts: set[str]) -> set[Cause]:
    pools = (pool for outcome, tally in tallies(situation).items() if outcome.awaited for pool in tally.pools)
    short = {target for pool in pools if len(pool) < pool.seats for target in pool.action.by}
    causes = {cause for target in short for cause in _causes_at(situation, target, accounts)}
    line, people, requester = situation.state.line, situation.people, situation.request.requester
    if line and not situation.turn() and requester not in people.managers:
        causes.update(
            Cause("manager", requester, people.display(requester)) for t in line.targets if t.kept_in == "manager"
        )
    if line and Managers() in line.targets:
        firsts = map(min, manager_circles(people.managers, [requester]))
        causes.update(Cause("circle", name, people.display(name)) for name in firsts)
    return causes or {Cause("other")}


def _causes_at(situation: Situation, target: Target, accounts: set[str]) -> Iterator[Cause]:
    request, people, process = situation.request, situation.people, situation.process
    if gives_away(frozenset(process.restricted), process, [target]):
        return
    named = {request.visit.handed.get(name, name) for name in situation.named(target, request.data)}
    for name in named - people.active:
        yield Cause("deactivated" if name in accounts else "unknown", name, people.display(name))
    if target.has_members and not target.blank_field(request.data):
        yield Cause(target.kept_in, referent_label(situation.process, target))
    elif target.kept_in == "manager" and not named:
        yield Cause("manager", request.requester, people.display(request.requester))
