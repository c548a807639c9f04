"""A selection of requests in an address, which is how a figure leads to its requests in the inbox."""

from datetime import datetime, timedelta
from typing import Any

import msgspec
from flask import request

from engine.definition.compiled import Process
from engine.insights.breakdowns import NOW_IN, STAYED_IN
from engine.insights.words import BREAKDOWN_LABELS, decision_words, heading_words, qualifier_words, state_words
from engine.messages import joined, say, sentences
from engine.operations.counting import catch_up_by_key
from engine.operations.errors import Invalid
from engine.run.history.why_closed import Ending
from engine.store.requests.selection import Selection
from studio.context import site

_LABELS = BREAKDOWN_LABELS | {NOW_IN: say("Now in"), STAYED_IN: say("Stayed in")}


def as_arguments(selection: Selection) -> dict[str, Any]:
    given = (selection.given() | ({"late": 1} if selection.late else {})).items()
    return {name: value.isoformat() if isinstance(value, datetime) else value for name, value in given}


def selection_asked() -> Selection:
    try:
        selection = msgspec.convert(
            {name: text for name, text in request.args.items() if text}, Selection, strict=False
        )
    except msgspec.ValidationError as error:
        cause = str(error.__cause__ or "")
        raise Invalid(sentences(say("This link from Insights has been changed or cut short."), cause)) from None
    if selection.under:  # Headings are as they were last counted.
        catch_up_by_key(site(), request.args.get("process", ""))
    return selection


def selection_words(selection: Selection, process: Process) -> str:
    parts: list[str] = [say("Version %(number)s", number=selection.version)] if selection.version else []
    if selection.since:
        parts.append(say("Started from %(day)s", day=selection.since.date()))
    if selection.before:
        parts.append(say("Started up to %(day)s", day=(selection.before - timedelta.resolution).date()))
    if selection.path is not None:
        parts.append(say("Took the chosen path"))
    if selection.ending is not None:
        key, qualifier = Ending.read(selection.ending)
        why = joined(": ", (decision_words(process, "", key), qualifier_words(process, "", qualifier)))
        parts.append(say("Ended with %(outcome)s", outcome=why) if key else say("Closed by an admin’s move"))
    parts += [say("Left %(state)s", state=state_words(process, selection.left))] if selection.left else []
    if selection.by:
        parts.append(say("Outcome: %(label)s", label=decision_words(process, selection.left or "", selection.by)))
    parts += [say("Went to %(state)s", state=state_words(process, selection.to))] if selection.to else []
    if selection.under:
        field = process.fields.find(selection.field or "")
        label = field.label if field else _LABELS.get(selection.under, selection.field)
        heading = heading_words(process, selection.under, selection.heading or "", field, str)
        parts += joined(": ", (label, heading)), say("Late") if selection.late else ""
    return joined(" · ", parts)
