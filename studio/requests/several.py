"""Deciding the requests that are ticked in the inbox."""

import re

from flask import request

from engine.definition.compiled import Outcome
from engine.definition.words.parts import in_track_words
from engine.operations.requests.several import Decided, decide_several
from engine.operations.requests.stored_view import StoredRequestView
from engine.run.view.running import waiting_for_reader
from studio.context import actor, site
from studio.requests.sending import repeat_key

_TICKED = re.compile(r"(\d{1,9}):(\d{1,9})", re.ASCII)


def asked_of_reader(view: StoredRequestView) -> list[Outcome]:
    """Whether one of these is theirs to choose is for the step to say."""
    return [each for visit in waiting_for_reader(view) for each in visit.offered if each.awaited]


def shared_buttons(views: list[StoredRequestView], asked: dict[int, list[Outcome]]) -> dict[str, dict[str, Outcome]]:
    """By what a command calls it, an outcome for each label that it has."""
    buttons: dict[str, dict[str, Outcome]] = {}
    for view in views:
        for outcome in asked.get(view.id, ()):
            label = in_track_words(view.process, outcome.track, outcome.label)
            buttons.setdefault(outcome.name, {}).setdefault(label, outcome)
    return buttons


def decide_ticked() -> list[Decided]:
    ticked = filter(None, map(_TICKED.fullmatch, request.form.getlist("ticked")))
    revisions = {int(match[1]): int(match[2]) for match in ticked}
    outcome, note = request.form.get("outcome", ""), request.form.get("note", "").strip()
    return decide_several(site(), actor(), revisions, outcome, note, repeat_key())


def ticks_left(decided: list[Decided]) -> list[str]:
    """Each has the revision that was seen, so a request that has changed loses its tick."""
    left = {str(each.id) for each in decided if each.left_because}
    return [tick for tick in request.form.getlist("ticked") if tick.partition(":")[0] in left]
