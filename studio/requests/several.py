"""Deciding the requests that are ticked in the inbox."""

import re
from collections.abc import Iterable

from flask import request

from engine.definition.compiled import Outcome
from engine.operations.requests.several import Decided, decide_several
from engine.operations.requests.stored_view import StoredRequestView
from studio.context import actor, site
from studio.requests.sending import repeat_key

_TICKED = re.compile(r"(\d{1,9}):(\d{1,9})", re.ASCII)


def asked_of_reader(view: StoredRequestView) -> list[Outcome]:
    """Whether one of these is theirs to choose is for the step to say."""
    return [each for each in view.offered if each.awaited] if view.reader in view.waiting.people else []


def shared_buttons(asked: Iterable[list[Outcome]]) -> dict[str, list[Outcome]]:
    """By key, an outcome for each name that it has."""
    buttons: dict[str, dict[str, Outcome]] = {}
    for outcome in (outcome for outcomes in asked for outcome in outcomes):
        buttons.setdefault(outcome.key, {}).setdefault(outcome.label, outcome)
    return {key: list(named.values()) for key, named in buttons.items()}


def decide_ticked() -> list[Decided]:
    ticked = filter(None, map(_TICKED.fullmatch, request.form.getlist("ticked")))
    revisions = {int(match[1]): int(match[2]) for match in ticked}
    outcome, note = request.form.get("outcome", ""), request.form.get("note", "").strip()
    return decide_several(site(), actor(), revisions, outcome, note, repeat_key())
