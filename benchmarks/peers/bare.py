"""The floor: no engine, only the five statements that a stored decision needs, prebuilt in SQLAlchemy Core."""

import sqlite3
import time

import sqlalchemy as sa

from benchmarks.peers.work import CLOSED, HAPPY_PATH, MEMBERS, RULES, START, deciding, pragmas, require

SCHEMA = """
CREATE TABLE member (user_id INTEGER, role TEXT, PRIMARY KEY (user_id, role));
CREATE TABLE request (id INTEGER PRIMARY KEY, state TEXT, version INTEGER, body TEXT);
CREATE TABLE history (id INTEGER PRIMARY KEY, request_id INTEGER REFERENCES request,
                      user_id INTEGER, state TEXT, outcome TEXT, at REAL);
CREATE TABLE task (id INTEGER PRIMARY KEY, request_id INTEGER REFERENCES request, role TEXT);
CREATE INDEX history_request ON history (request_id);
CREATE INDEX task_request ON task (request_id);
CREATE INDEX task_role ON task (role);
"""


def new_database(folder, synchronous):
    db = sqlite3.connect(folder / "peer.db", isolation_level=None)
    db.executescript(f"{pragmas(synchronous)}; {SCHEMA}")
    db.executemany("INSERT INTO member VALUES (?, ?)", MEMBERS)
    return db


def new_request(db, body=None, roles=(START,)):
    with db:
        db.execute("BEGIN IMMEDIATE")
        id_ = db.execute("INSERT INTO request VALUES (NULL, ?, 1, ?)", (START, body)).lastrowid
        db.executemany("INSERT INTO task VALUES (NULL, ?, ?)", [(id_, role) for role in roles])
    return id_


def is_closed(db, id_):
    row = db.execute(
        "SELECT state, (SELECT count(*) FROM history WHERE request_id = r.id),"
        " (SELECT count(*) FROM task WHERE request_id = r.id) FROM request r WHERE id = ?",
        (id_,),
    ).fetchone()
    return row == (CLOSED, len(HAPPY_PATH), 0)


def stored(folder, synchronous):
    db = new_database(folder, synchronous)
    engine, tables, bind = sa.create_engine("sqlite://", creator=lambda: db), sa.MetaData(), sa.bindparam
    tables.reflect(engine)
    request, task, history, member = (tables.tables[name] for name in ("request", "task", "history", "member"))
    load = (
        sa.select(request.c.state, request.c.version, task.c.id)
        .join_from(request, task)
        .join(member, member.c.role == task.c.role)
        .where(request.c.id == bind("request"), member.c.user_id == bind("user"))
    )
    move = request.update().where(request.c.id == bind("request"), request.c.version == bind("seen"))
    log, finish, assign = history.insert(), task.delete().where(task.c.id == bind("task")), task.insert()

    def decide(id_, user, outcome):
        with engine.begin() as connection:
            db.execute("BEGIN IMMEDIATE")
            require(row := connection.execute(load, {"request": id_, "user": user}).first())
            state, seen, task_id = row
            target = RULES[state][outcome]
            moved = connection.execute(move, {"request": id_, "seen": seen, "state": target, "version": seen + 1})
            assert moved.rowcount == 1
            entry = {"request_id": id_, "user_id": user, "state": state, "outcome": outcome, "at": time.time()}
            connection.execute(log, entry)
            connection.execute(finish, {"task": task_id})
            if target != CLOSED:
                connection.execute(assign, {"request_id": id_, "role": target})

    return deciding(lambda: new_request(db), decide, lambda id_: is_closed(db, id_))
