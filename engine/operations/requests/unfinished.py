"""Unfinished requests: start forms that are saved for later, which their author alone sees."""

from collections.abc import Mapping
from typing import Any

from msgspec import json

from engine.definition.fields import Field, field_holding, files_in, value_as_json
from engine.definition.keys import KeyMap
from engine.definition.spec.settings import MAX_LABEL_LENGTH
from engine.messages import say, sentences
from engine.operations.access import Actor
from engine.operations.errors import Forbidden, Invalid, NotFound
from engine.operations.requests.attachments import copy_file
from engine.operations.requests.opening import get_request
from engine.operations.requests.starting import own_start_form
from engine.operations.site import Site
from engine.run.form.filling import Filling
from engine.run.handlers.inputs import read_text
from engine.run.handlers.starting import asked_at_start
from engine.run.request import Request
from engine.run.situation import Situation
from engine.store.requests import unfinished
from engine.store.requests.unfinished import Entered, Unfinished, files_among
from engine.store.site.settings import MEGABYTE

MAX_UNFINISHED = 100
MAX_MEGABYTES = 2

_NO_SUCH = say("You have no such unfinished request. It may have been started or discarded.")
_TOO_MANY = sentences(
    say("You have %(most)s unfinished requests, which is the limit.", most=MAX_UNFINISHED),
    say("Start or discard one of them first."),
)


def list_unfinished(site: Site, actor: Actor) -> list[Unfinished]:
    with site.database.read_connection() as connection:
        return unfinished.load(connection, actor.id)


def count_unfinished(site: Site, actor: Actor) -> int:
    with site.database.read_connection() as connection:
        return unfinished.count(connection, actor.id)


def get_unfinished(site: Site, actor: Actor, unfinished_id: int) -> Unfinished:
    with site.database.read_connection() as connection:
        found = unfinished.load(connection, actor.id, unfinished_id)
    if not found:
        raise NotFound(_NO_SUCH)
    return found[0]


def save_unfinished(site: Site, actor: Actor, key: str, entered: Entered, over: int | None = None) -> Unfinished:
    """No value is judged until the start. If `over` is gone by now, this is saved as a new one."""
    form = own_start_form(site, actor, key)
    if actor.id is None:
        raise Forbidden(say("Only a user can save an unfinished request."))
    for about, text in (("title", entered.title), ("entity", entered.entity), ("state", entered.state)):
        read_text(text or "", about, MAX_LABEL_LENGTH)
    if len(json.encode(entered)) > MAX_MEGABYTES * MEGABYTE:
        raise Invalid(say("An unfinished request holds at most %(size)s MB, apart from its files.", size=MAX_MEGABYTES))
    with site.database.write_connection() as connection:
        saved = unfinished.save(connection, actor.id, form.process_id, entered, site.now(), over)
        if saved != over and unfinished.count(connection, actor.id) > MAX_UNFINISHED:
            raise Invalid(_TOO_MANY)
        return unfinished.load(connection, actor.id, saved)[0]


def discard_unfinished(site: Site, actor: Actor, unfinished_id: int) -> None:
    with site.database.write_connection() as connection:
        if not unfinished.remove(connection, actor.id, unfinished_id):
            raise NotFound(_NO_SUCH)


def copy_request(site: Site, actor: Actor, request_id: int) -> Unfinished:
    """With what the actor may see of it now, and may give at the start of the latest version."""
    view = get_request(site, actor, request_id)
    process, _, people, *_ = own_start_form(site, actor, view.process.key)
    if count_unfinished(site, actor) >= MAX_UNFINISHED:
        raise Invalid(_TOO_MANY)
    data = _givable(process.fields, view.request.data)
    start = Filling(Situation(process, Request(actor.name, "", ""), people, view.now), data, asked_at_start(process))
    for refused in [fault.about for fault in start.faults() if fault.code == "read_only"]:
        data.pop(refused or "", None)
    files = {file for value in view.request.data.values() for file in files_in(value)}
    copies = {str(file): copy_file(site, actor, file.key) for file in set(files_among(data)) if str(file) in files}
    title = "" if process.spec.title or view.process.spec.title else view.request.title
    state = process.starts.spelling(view.visits[0].state)
    return save_unfinished(site, actor, process.key, Entered(title, _with(copies, data), state, view.request.entity))


def _givable(fields: KeyMap[Field], values: Mapping[str, Any]) -> dict[str, Any]:
    """As a command would give them. Of a table's rows, likewise."""
    given = {}
    for key, value in values.items():
        if (field := fields.find(key)) and field.at_start:
            has_rows = field.holds_rows and field_holding(value).holds_rows
            given[field.key] = [_givable(field.columns, row) for row in value] if has_rows else value_as_json(value)
    return given


def _with(copies: Mapping[str, str], given: Any) -> Any:
    if isinstance(given, Mapping):
        return {key: _with(copies, each) for key, each in given.items()}
    if isinstance(given, list):
        return [_with(copies, each) for each in given]
    return copies.get(given, given)
