"""The Form tab's preview: the request's own form, as one test person gets it in one state."""

from typing import Any

from flask import request

from engine.definition.compiled import Process
from engine.definition.spec.scenario import REQUESTER
from engine.definition.words.parts import full_path_words
from engine.messages import joined, list_of, say
from engine.scenarios.playing.cast import groups_of, made_up_people
from engine.scenarios.playing.dry_run import DryRun
from studio.deciding.preview import preview_form


def form_preview(process: Process) -> dict[str, Any]:
    """Every call from the tab says which state and person are chosen."""
    run = DryRun(process, made_up_people(process))
    state = process.states.spelling(request.values.get("view_state", "")) or ""
    person = run.cast.spelling(request.values.get("view_as", "")) or REQUESTER
    form = preview_form(process, state, person)
    drawn = {field.key for _, fields in form.sections() for field in fields}
    seen = form.live.fields if state else process.fields
    others = [field for key, field in process.fields.items() if key not in drawn]
    return {
        "preview": form,
        "view_state": state,
        "view_as": person,
        "view_states": {"": say("At the start"), **{key: full_path_words(process, key) for key in process.states}},
        "view_people": {
            name: joined(" · ", [name, list_of(groups) if (groups := groups_of(process, run.people, name)) else ""])
            for name in run.cast
        },
        "only_read": [field.label for field in others if state and field.key in seen],
        "withheld": [field.label for field in others if field.key not in seen],
    }
