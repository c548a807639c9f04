"""The indexes of words, counts and stuck requests give what a look at every request would."""

import random
import sqlite3
from contextlib import closing

import pytest
from sqlalchemy import func, select

from engine.definition.keys import fold_for_search
from engine.operations.access import CONSOLE
from engine.operations.designs.versions import list_versions
from engine.operations.people.users import Details, update_user
from engine.operations.requests import acting
from engine.operations.requests.mail.telling import tell_newly_waited
from engine.operations.requests.redesigning.migration import migrate_requests
from engine.store.requests.open_counts import add_up_open_counts
from engine.store.requests.stuck import suspect_rows
from engine.store.requests.words import Word, ids_with
from engine.store.tables.requests import OpenCountRow
from tests.live import Live
from tests.operating.released_site import dump_of

PROCESS = """
fields: {memo: {type: text}, salary: {type: text, visible_to: [requester, manager]}}
states:
  REVIEW: {kind: start, by: manager, edit: [memo, salary], outcomes: {OK: {next: DONE}}}
  DONE: {kind: complete}
"""


def indexed(site, text):
    with site.database.read_connection() as connection:
        return ids_with(connection, [Word([text], [], None)], 100)


def test_any_part_of_a_word_is_found_in_the_latest_data(any_site):
    live, chance = Live(any_site, PROCESS), random.Random(1)
    letters = [*"abcÉ1\"'-*(,%_\\{}결재承認あ", "  "]
    memos = {}
    for _ in range(8):
        first, memo = ("x" + "".join(chance.choices(letters, k=12)) + "x" for _ in range(2))
        stored = live.start(title="=", data={"memo": first})
        acting.edit(any_site, live["boss"], stored.id, {"memo": memo})
        memos[stored.id] = memo
    for memo in list(memos.values()) * 4:
        start = chance.randrange(10)
        words = memo[start : start + chance.randint(2, 5)]
        if len(wanted := fold_for_search(words).split()) and all(len(word) > 1 for word in wanted):
            expected = [id_ for id_, each in memos.items() if all(word in fold_for_search(each) for word in wanted)]
            assert live.found("admin", text=words) == expected[::-1], words


@pytest.mark.parametrize("word", ["결재", "承認", "needle"])
def test_the_index_has_short_words_and_forgets_old_ones(any_site, word):
    live = Live(any_site, PROCESS)
    live.start(), (stored := live.start(data={"memo": f"전자{word}を"}))
    assert indexed(any_site, word) == [stored.id]
    acting.edit(any_site, live["boss"], stored.id, {"memo": "Hay"})
    assert (indexed(any_site, word), indexed(any_site, "hay")) == ([], [stored.id])


def test_a_restricted_field_is_not_in_the_index_and_its_readers_find_it(any_site):
    live = Live(any_site, PROCESS)
    stored = live.start(data={"salary": "Plenty", "memo": "Lavish"})
    assert indexed(any_site, "plenty") == []
    assert [live.found(name, text="plenty lavish") for name in ("boss", "admin")] == [[stored.id], []]
    live.publish(PROCESS.replace("memo: {type: text}", "memo: {type: text, visible_to: [requester, manager]}"))
    migrate_requests(any_site, CONSOLE, "P", 1, 2, keep_votes=True)
    assert (indexed(any_site, "lavish"), live.found("requester", text="lavish")) == ([], [stored.id])


def test_open_counts_follow_starts_closings_and_migrations(any_site):
    def counts():
        return [version.open_requests for version in list_versions(any_site, CONSOLE, "P")]

    live = Live(any_site, PROCESS)
    live.start(), live.start(), live.decide(live.start(), "boss", "OK")
    live.publish(f"{PROCESS}label: New")
    live.start()
    assert counts() == [1, 2]
    migrate_requests(any_site, CONSOLE, "P", 1, 2, keep_votes=True)
    with any_site.database.write_connection() as connection:
        add_up_open_counts(connection)
        assert connection.scalar(select(func.count(OpenCountRow.id))) == 1
    assert counts() == [3, 0]


def test_stuck_requests_are_exact_before_and_after_the_worker_has_looked(any_site):
    def expect(*stuck):
        assert live.found("admin", stuck=True) == list(stuck)
        tell_newly_waited(any_site)
        assert live.found("admin", stuck=True) == list(stuck)
        with any_site.database.read_connection() as connection:
            assert {row.id for row in suspect_rows(connection, any_site.now(), [])} == set(stuck)

    live = Live(any_site, PROCESS)
    first = live.start().id
    expect()
    update_user(any_site, CONSOLE, "requester", Details())
    expect(first)
    second = live.start().id
    expect(second, first)
    update_user(any_site, CONSOLE, "requester", Details(manager="boss"))
    expect()


def test_the_index_survives_the_dump_that_keeps_a_releases_site(site):
    stored = Live(site, PROCESS).start(title="Needle")
    with site.database.read_connection() as connection, closing(sqlite3.connect(":memory:")) as copy:
        copy.executescript("\n".join(dump_of(connection.connection.dbapi_connection)))
        assert copy.execute("SELECT rowid FROM request_words('nee')").fetchall() == [(stored.id,)]
