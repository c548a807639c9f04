"""A site with one published process, and any number of stored requests in it."""

from contextlib import contextmanager
from itertools import cycle

from sqlalchemy import func, null, select, text

from benchmarks.processes import document_of
from benchmarks.sites import empty_site
from engine.operations.counting import catch_up
from engine.operations.requests.judging import judge_news
from engine.store.insights.keeping import add_to_tallies
from engine.store.insights.lives import counted_lives
from engine.store.requests.loading import STAMPED_ROWS
from engine.store.requests.open_counts import count_open_afresh
from engine.store.requests.words import file_words, grams_of
from engine.store.tables.insights import LifeRow, MeasureRow
from engine.store.tables.requests import HistoryRow, RequestRow, RequestTerm, StuckRow
from tests.live import Live

STEPS = ("RECEIVED", "REVIEW", "INVITED", "INTERVIEW", "OFFER", "REFERENCES")
SEEDS = 70


def hiring():
    """Six steps in a row, each decided by a group of its own."""
    states = {
        step: {"by": f"group:{step}", "outcomes": {"PASSED": {"next": following}, "FAILED": {"next": "CLOSED"}}}
        for step, following in zip(STEPS, (*STEPS[1:], "CLOSED"), strict=True)
    }
    states[STEPS[0]]["kind"] = "start"
    states["CLOSED"] = {"kind": "complete"}
    people = {**{step.lower(): {"groups": step} for step in STEPS}, "outsider": {}}
    process = {"states": states, "groups": list(STEPS), "test_people": people}
    return document_of("P", **process)


@contextmanager
def fresh(database=None, synchronous="FULL"):
    with empty_site(database, synchronous) as site:
        yield Live(site, hiring())


def seed(live):
    """One old request of the outsider's, and real ones at every step, for `grow` to copy."""
    live.start("outsider", title="Needle", entity="oid:needle")
    for number in range(1, SEEDS):
        stored = live.start(title=f"Application {number}", entity=f"oid:{number}")
        for step in STEPS[: number % (len(STEPS) + 1)]:
            live.decide(stored, step.lower(), "PASSED")


def grow(live, size):
    """Copies rows in SQL, because starting a million requests one by one would take minutes."""
    judge_news(live.site)
    catch_up(live.site, live.process_id)
    with live.site.database.write_connection() as connection:
        seeds = connection.execute(STAMPED_ROWS.order_by(RequestRow.id)).all()
        grams = [grams_of(live.site.stored_request(connection, row, live.site.now()).situation) for row in seeds[1:]]
        if size > len(seeds):
            file_words(connection, zip(range(len(seeds) + 1, size + 1), cycle(grams)))
        _tally_copies(connection, live, len(seeds), size)
        while (have := connection.scalar(select(func.max(RequestRow.id)))) < size:
            for model, id_name in (
                (RequestRow, "id"),
                (HistoryRow, "request_id"),
                (RequestTerm, "request_id"),
                (StuckRow, "request_id"),
                (LifeRow, "request_id"),
                (MeasureRow, "request_id"),
            ):
                table = model.__table__
                id_ = table.c[id_name]
                fresh_values = {id_name: id_ + have - 1, "key_digest": null()}
                columns = [fresh_values.get(column.name, column) for column in table.c]
                copies = select(*columns).where(id_ > 1, id_ <= size - have + 1)
                connection.execute(table.insert().from_select(list(table.c), copies))
        count_open_afresh(connection)
        if not live.site.database.is_sqlite:
            connection.execute(select(func.setval("request_id_seq", size)))
            connection.execute(text("ANALYZE"))


def _tally_copies(connection, live, have, size):
    """The copies go round the requests that there are, all but the first."""
    if size > have:
        lives, (rounds, more) = counted_lives(connection, range(2, have + 1)), divmod(size - have, have - 1)
        copies = [(life, rounds + (id_ - 2 < more)) for id_, (_, life) in lives.items()]
        add_to_tallies(connection, live.process_id, copies, live.site.published)
