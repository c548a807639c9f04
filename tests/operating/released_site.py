"""A small site as a release left it, which every later release must open and finish.

`python -m tests.operating.released_site` writes this release's into sites/VERSION. A site that is there is never
written again: for an unreleased one, remove its folder first.
"""

import shutil
import sqlite3
import sys
import tempfile
from contextlib import closing
from datetime import UTC, datetime, timedelta
from importlib.metadata import version
from io import BytesIO
from pathlib import Path
from unittest.mock import patch

from alembic import command
from alembic.config import Config
from sqlalchemy import Boolean, inspect

from engine.formats.process_file import read_document
from engine.operations.access import CONSOLE
from engine.operations.administration.site_setup import set_site_address
from engine.operations.people.absences import add_absence
from engine.operations.people.accounts import add_user
from engine.operations.requests import acting
from engine.operations.requests.attachments import upload_file
from engine.operations.requests.redesigning.migration import migrate_requests
from engine.operations.requests.timers import fire_due_timers
from engine.operations.site import Site
from engine.run.commands import HandOver
from engine.store.database import schema
from engine.store.database.connections import Database
from engine.store.site.home import Home
from tests.engine.harness import document
from tests.live import Live

SITES = Path(__file__).with_name("sites")
BEGAN = datetime(2024, 1, 8, 9, tzinfo=UTC)
ENDED = BEGAN + timedelta(days=1, hours=1)
PASSWORD = "only for this fixture"
QUOTE = b"Two laptops, 2,400.50\n"

LIBRARY = "{states: {REVIEW: {outcomes: [APPROVED, REJECTED]}}, outcomes: {REJECTED: {qualifiers: [TOO_DEAR]}}}"
PROCESS = """
label: LABEL
fields: {amount: {type: number}, needed_by: {type: date}, buyer: {type: person}, quote: {type: file}}
actions: {TWO_OF_RED: {by: "group:RED", count: 2}}
activities:
  TELL: {type: email, to: requester, subject: "{title} is {state}"}
  NUDGE: {type: email, to: waiting}
  CALL: {type: webhook, endpoint: erp}
states:
  REVIEW:
    kind: start
    by: manager
    due_in: 3bd
    edit: amount
    reminders: [{after: 1d, every: 1d, run: NUDGE}]
    outcomes:
      APPROVED: {next: [{to: BOARD, when: {amount: {gt: 1000}}, then: TELL}, {to: ORDERED, otherwise: true}]}
      REJECTED: {next: REFUSED}
      EXPIRED: {after: 7d, next: REFUSED}
  BOARD: {outcomes: {APPROVED: {needs: TWO_OF_RED, next: ORDERED, then: CALL}}}
  ORDERED: {kind: complete, on_enter: TELL}
  REFUSED: {kind: denied}
rules: [{reach: ORDERED, only_after: BOARD.APPROVED, when: {amount: {gt: 1000}}}]
scenarios:
  A small order: [{start: {data: {amount: 5}}}, {as: boss, decide: APPROVED}, {expect: {status: complete}}]
"""


# From 0.2.0 on, with tracks, a line and a table.
CLAIM = """
format: 1
processes:
  RECEIPTS:
    started_by: nobody
    groups: [RED]
    actions: {TWO: {by: "group:RED", count: 2}}
    states: {CHECK: {kind: start, due_in: 2bd, outcomes: {FINE: {needs: TWO, ends: complete}}}}
  CLAIM:
    numbering: "C-{number:3}"
    fields:
      items: {type: table, columns: {what: {}, cost: {type: number, unit: EUR}}}
      total: {type: number, computed: {sum: items.cost}}
      booking: {at_start: false, visible_to: "user:b1"}
    groups: [RED]
    states:
      CHECKS:
        kind: start
        tracks:
          PAPERS: {uses: RECEIPTS}
          SIGN:
            states:
              LINE:
                kind: start
                line: [manager, "user:b1"]
                outcomes: {OK: {next: [next_in_line, {to: SIGNED, otherwise: true}]}}
              SIGNED: {kind: complete}
          BOOK: {states: {ENTER: {kind: start, by: "user:b1", outcomes: {DONE: {edit: booking, ends: complete}}}}}
        outcomes: {PASSED: {after: 0, when: {tracks: {all: complete}}, ends: complete}}
    test_people: {requester: {manager: boss}, boss: {}, b1: {}, r1: {groups: RED}, r2: {groups: RED}, r3: {groups: RED}}
"""


def _labelled(label):
    return document(PROCESS.replace("LABEL", label), LIBRARY)


def fill(site):
    """Two versions and a changed draft. Request 1 is closed, 2 has a vote and a file, 3 timers, 4 a handed seat.

    Request 5 is a claim with one track complete, a vote in the second and a line half signed in the third.
    """
    with patch.object(Site, "now", return_value=BEGAN) as now:
        add_user(site, CONSOLE, "owner", PASSWORD, admin=True)
        set_site_address(site, CONSOLE, "https://waypost.test")
        live = Live(site, _labelled("Orders"))
        add_absence(site, CONSOLE, "r2", "other", BEGAN, BEGAN + timedelta(days=30))
        live.decide(live.start(title="Pens", data={"amount": 5}), "boss", "REJECTED", qualifier="TOO_DEAR")
        quote = upload_file(site, live["requester"], "견적.txt", BytesIO(QUOTE))
        data = {"amount": "2400.50", "needed_by": "2024-03-01", "buyer": "b1", "quote": [quote]}
        voted = live.start(title="노트북; 'two'", data=data, entity="oid:1.2.3", idempotency_key="first")
        live.decide(voted, "boss", "APPROVED", note="Agreed,\nin part")
        live.decide(voted, "r1", "APPROVED")
        timed = live.start(title="Chairs", data={"amount": 10})
        acting.edit(site, live["boss"], timed.id, {"amount": 20})
        acting.comment(site, live["requester"], timed.id, "Any news?")
        live.publish(_labelled("Purchase orders"))
        migrate_requests(site, CONSOLE, "P", 1, 2, keep_votes=True)
        handed = live.start(title="Lamps", data={"amount": 30})
        live.send(handed, HandOver("admin", "boss", "b1", "On leave"))
        live.draft(_labelled("Not published yet"))
        Live(site, read_document(CLAIM.encode()), "RECEIPTS")
        claiming = Live(site, read_document(CLAIM.encode()), "CLAIM")
        claim = claiming.start(data={"items": [{"what": "호텔", "cost": "120.50"}, {"what": "Taxi", "cost": 9}]})
        claiming.decide(claim, "r1", "PAPERS/FINE")
        claiming.decide(claiming.decide(claim, "boss", "SIGN/OK"), "b1", "BOOK/DONE", data={"booking": "B-7"})
        now.return_value = ENDED
        fire_due_timers(site)


def load(release, home, then=""):
    """Into an empty database of either kind, at the release's own schema. `then` is SQLite's SQL for further rows."""
    with closing(sqlite3.connect(home.database_url().database if home.sqlite_file() else ":memory:")) as connection:
        connection.executescript((release / "database.sql").read_text("utf-8") + then)
        if not home.sqlite_file():
            _copy_to_postgresql(connection, Database.open(home.database_url()))
    shutil.copytree(release / "files", home.files)


def _copy_to_postgresql(source, database):
    config = Config(attributes={"database": database})
    config.set_main_option("script_location", str(schema.MIGRATIONS))
    command.upgrade(config, source.execute("SELECT version_num FROM alembic_version").fetchone()[0])
    with database.write_connection() as target:
        target.exec_driver_sql("SET LOCAL session_replication_role = replica")  # Tables may then come in any order.
        for table in filter(schema.is_declared, inspect(target).get_table_names()):
            columns = inspect(target).get_columns(table)
            names = ", ".join(f'"{column["name"]}"' for column in columns)
            places = ", ".join("%s::int::bool" if isinstance(column["type"], Boolean) else "%s" for column in columns)
            target.exec_driver_sql(f'DELETE FROM "{table}"')
            for row in source.execute(f'SELECT {names} FROM "{table}"'):
                target.exec_driver_sql(f'INSERT INTO "{table}" ({names}) VALUES ({places})', row)
            if any(column["name"] == "id" and column["autoincrement"] for column in columns):
                target.exec_driver_sql(f"SELECT setval('{table}_id_seq', max(id)) FROM \"{table}\"")
    database.engine.dispose()


def dump_of(connection):
    """Python cannot dump the index of words, so its own tables go as ordinary ones, and its definition after them."""
    with closing(sqlite3.connect(":memory:")) as copy:
        connection.backup(copy)
        [(sql,)] = copy.execute("SELECT quote(sql) FROM sqlite_master WHERE name = 'request_words'")
        editing = "PRAGMA writable_schema=ON; {}; PRAGMA writable_schema=RESET;".format
        copy.executescript(editing("DELETE FROM sqlite_master WHERE name = 'request_words'"))
        index = f"INSERT INTO sqlite_master VALUES ('table', 'request_words', 'request_words', 0, {sql})"
        return [*copy.iterdump(), editing(index)]


def main():
    release = SITES / version("waypost")
    if release.exists():
        sys.exit(f"{release} exists, and a released site is never written again. Raise the version first.")
    with tempfile.TemporaryDirectory() as folder:
        site = Site.open(Home(Path(folder)))
        fill(site)
        site.database.engine.dispose()
        shutil.copytree(site.home.files, release / "files")
        with closing(sqlite3.connect(site.home.sqlite_file())) as connection:
            (release / "database.sql").write_text("\n".join(dump_of(connection)) + "\n", "utf-8")
    print(f"Wrote {release}")


if __name__ == "__main__":
    main()
