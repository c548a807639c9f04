"""One mail each morning with all that waits for a person, for those who ask for it. It holds no field values."""

from collections.abc import Iterable, Iterator
from datetime import UTC, datetime, time, timedelta
from itertools import islice
from zoneinfo import ZoneInfo

from sqlalchemy import select, update

from engine.definition.words.parts import full_path_words
from engine.messages import joined, say, say_count, say_moment
from engine.operations.access import Actor
from engine.operations.people.accounts import existing_account
from engine.operations.requests.searching import Filters, all_found
from engine.operations.requests.stored_view import StoredRequestView
from engine.operations.site import Site
from engine.run.view.running import due_here
from engine.store.deliveries.outbox import Notice, enqueue_digest
from engine.store.site.liveness import is_live
from engine.store.site.settings import load_settings
from engine.store.tables.people import Account, ProcessRole

MORNING = time(8)
MAX_LISTED = 50


def next_morning(now: datetime, zone: str) -> datetime:
    here = now.astimezone(ZoneInfo(zone))
    day = here.date() + timedelta(days=here.time() >= MORNING)
    return datetime.combine(day, MORNING, here.tzinfo).astimezone(UTC)


def queue_digests(site: Site) -> None:
    """Any number of workers may call it. Mornings that were missed give one mail."""
    now = site.now()
    with site.database.read_connection() as connection:
        due = connection.execute(select(Account.name, Account.digest_zone).where(Account.digest_due <= now)).all()
        if not (due and is_live(connection)):
            return
    with site.database.write_connection() as connection:
        sends_mail = load_settings(connection).smtp
        for name, zone in due:
            still_due = update(Account).filter_by(name=name).where(Account.digest_due <= now)
            if connection.execute(still_due.values(digest_due=next_morning(now, str(zone)))).rowcount and sends_mail:
                enqueue_digest(connection, name, now)


def digest_for(site: Site, name: str) -> Notice | None:
    """As things stand when it is sent. None if nothing needs the person."""
    with site.database.read_session() as session:
        account = existing_account(session, name)
        actor, zone, address = Actor.of(account), account.digest_zone, load_settings(session.connection()).address
        administers = session.scalar(select(ProcessRole.role).filter_by(user_id=account.id, role="admin").limit(1))
    if not zone:
        return None
    waiting = list(islice(all_found(site, actor, "waiting"), MAX_LISTED + 1))
    stuck = all_found(site, actor, "all", Filters(stuck=True)) if administers else iter(())
    theirs = list(islice((view for view in stuck if name in view.people.admins), MAX_LISTED))
    if not (waiting or theirs):
        return None
    count = len({view.id for view in (*waiting, *theirs)})
    entries = (joined("\n", _entry(view, ZoneInfo(zone))) for view in (*waiting[:MAX_LISTED], *theirs))
    return listing(name, None if len(waiting) > MAX_LISTED else count, dict.fromkeys(entries), address)


def listing(name: str, count: int | None, entries: Iterable[str], address: str) -> Notice:
    """A mail about several requests. It has no `count` if all that is known is that it cannot list them all."""
    if count is None:
        subject = say("Waiting for you: over %(count)s requests", count=MAX_LISTED)
    else:
        subject = say_count("Waiting for you: %(count)s request", "Waiting for you: %(count)s requests", count)
    rest = say("All that waits for you is at %(url)s", url=f"{address}/requests")
    return Notice(frozenset((name,)), subject, joined("\n\n", (*entries, rest)))


def _entry(view: StoredRequestView, zone: ZoneInfo) -> Iterator[str]:
    theirs = [each for each in view.by_level.values() if view.reader in each.waiting.people or each.is_stuck]
    states = (full_path_words(view.process, each.request.state) for each in theirs or [view])
    yield joined(" · ", (view.request.full_title, view.process.label, *states))
    if view.is_stuck:
        yield say("Stuck: nobody can move it on until an admin helps.")
    if earliest := min(filter(None, (due_here(each.request) for each in theirs or [view])), default=None):
        due = say_moment(earliest.astimezone(zone))
        yield say("Overdue since %(moment)s", moment=due) if earliest < view.now else say("Due: %(moment)s", moment=due)
    yield view.request.url
