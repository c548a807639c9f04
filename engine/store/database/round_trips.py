"""Sparing PostgreSQL's round trips and its planning, which cost more than a decision's statements do."""

from time import monotonic
from typing import Any

from sqlalchemy import Engine, event
from sqlalchemy.exc import InvalidatePoolError

# A connection that has been idle for longer may have lost its host without a word.
TRUSTED_SECONDS = 1


def spare_round_trips(engine: Engine) -> None:
    event.listen(engine, "checkin", _note_use)
    event.listen(engine, "checkout", _require_alive)
    event.listen(engine, "do_execute", _execute)


def _note_use(_driver: Any, record: Any) -> None:
    record.info["used_at"] = monotonic()


def _require_alive(driver: Any, record: Any, _proxy: Any) -> None:
    """The pool then connects anew. A server that has stopped has said so and hung up, which is two reads."""
    try:
        driver.pgconn.consume_input()
        driver.pgconn.consume_input()
        if monotonic() - record.info.get("used_at", monotonic()) > TRUSTED_SECONDS:
            driver.pgconn.exec_(b"")
    except driver.OperationalError as error:
        raise InvalidatePoolError from error
    if driver.closed:
        raise InvalidatePoolError


def _execute(cursor: Any, statement: str, parameters: Any, context: Any) -> bool:
    """The option `keeps_plan` says whether the statement is prepared. Without it, one that is often run is."""
    if hasattr(cursor, "name"):  # A cursor on the server cannot be prepared.
        return False
    cursor.execute(statement, parameters, prepare=context and context.execution_options.get("keeps_plan"))
    return True
