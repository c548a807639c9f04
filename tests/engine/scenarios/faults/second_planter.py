"""A planter apart from the product's own: it edits a file's plain data, and chance says what shows a fault."""

import re
from copy import deepcopy
from random import Random

from engine.definition.compile import compile_document
from engine.definition.spec.document import Document
from engine.definition.spec.scenario import Step
from engine.scenarios.explore.showing.steps import typed_in
from engine.scenarios.playing.dry_run import DryRun
from engine.scenarios.playing.expectations import OBSERVERS
from engine.scenarios.playing.rights import allowed, on_offer
from engine.scenarios.playing.typing_in import Typist
from engine.scenarios.writing.moves import blank_form, start_data

SWAPPED = {"gt": "ge", "ge": "gt", "lt": "le", "le": "lt", "eq": "ne", "ne": "eq", "in": "not_in", "not_in": "in"}
DROPPED = {"when", "require", "not_by", "then", "on_enter", "required", "min", "max", "visible_to", "also_by", "edit"}
DROPPED |= {"reminders", "due_in", "every", "shown_when", "where"}
SKIPPED = {"scenarios", "test_people", "rules", "intended", "calendar", "label", "description", "choices"}
GONE = object()


def listed(value):
    return value if isinstance(value, list) else [value]


def edits(process, chance):
    """Each is a path into the data, and what to put there."""
    people = ["anyone", "admins", "manager", "requester", *(f"group:{key}" for key in process.get("groups", ()))]
    fields = [key for key, field in process.get("fields", {}).items() if "computed" not in field]

    def walk(node, path, states):
        states = list(node["states"]) if isinstance(node, dict) and "states" in node else states
        for name, value in node.items() if isinstance(node, dict) else enumerate(node):
            if name not in SKIPPED:
                yield from (((*path, name), new) for new in instead(name, value, path, states))
                yield from walk(value, (*path, name), states) if isinstance(value, dict | list) else ()

    def instead(name, value, path, states):
        owner = path[-1] if path else None
        if name in DROPPED or (isinstance(name, int) and owner not in ("reminders", "difference", "days")):
            yield GONE
        if name in SWAPPED:
            yield SWAPPED[name], value
        if type(value) in (int, float) and name not in ("after", "count", "decimals", "default"):
            yield from (value + 1, value - 1, value * 10 or 5)
        if name in ("after", "due_in", "every") and (span := re.fullmatch(r"(\d+)([a-z]+)", str(value))):
            yield from (f"{int(span[1]) * 2}{span[2]}", f"{int(span[1]) / 2:g}{span[2]}")
        if name == "count" and value != 1 and owner != "computed":
            yield 1
        if name == "by" or (name == "to" and "activities" in path):
            yield from ([*listed(value), chance.choice(people)], chance.choice(people))
        if name == "line" and isinstance(value, list):
            yield value[::-1]
        if name == "next" or (name == "to" and "next" in path):
            yield chance.choice(states)
            yield from [[*listed(value), chance.choice(states)]] * (name == "next")
        if name == "ends" or (name == "kind" and value != "start"):
            yield "cancelled" if value != "cancelled" else "complete"
        if owner in ("outcomes", "everywhere", "tracks") and isinstance(value, dict):
            yield value | {"child_disabled": not value.get("child_disabled")}
        if owner in ("outcomes", "everywhere") and isinstance(value, dict):
            yield value | {"also_by": chance.choice(people)}
        if owner in ("outcomes", "states") and isinstance(value, dict) and fields:
            yield value | {"edit": [*listed(value.get("edit", [])), chance.choice(fields)]}

    return list(walk(process, (), []))


def edited(file, key, path, new):
    """None if the file can no longer be read."""
    file = {**file, "processes": {**file["processes"], key: deepcopy(file["processes"][key])}}
    node = file["processes"][key]
    for name in path[:-1]:
        node = node[name]
    if new is GONE or isinstance(new, tuple):
        del node[path[-1]]
    if new is not GONE:
        node.update([new]) if isinstance(new, tuple) else node.__setitem__(path[-1], new)
    try:
        return compile_document(Document.model_validate(file))[key]
    except ValueError:
        return None


def is_shown_by_chance(process, faulty, seed, runs=25, length=10):
    """Whether random runs differ in anything that a test can expect. People change groups only before a start."""
    chance, fresh = Random(seed), (DryRun(process), DryRun(faulty, DryRun(process).cast))
    values = _values(fresh[0], faulty)
    for _ in range(runs):
        pair = [each.fork() for each in fresh]
        for number in range(length):
            step = _a_step(chance, pair, values, number == 0)
            codes = [refusal and refusal.code for refusal in (run.play(step).refusal for run in pair)]
            if codes[0] != codes[1] or (pair[0].request and not codes[0] and _differ(*pair)):
                return True
    return False


def _differ(one, other):
    return any(observe(one) != observe(other) for observe in OBSERVERS.values())


def _values(run, faulty):
    typist, found = Typist(blank_form(run)), {}
    named = [n for each in (run.process, faulty) for n in re.findall(r"'(\d+\.?\d*)'", repr(each.spec.states))]
    for key, field in run.process.fields.items():
        if not (field.computed or field.holds_rows):
            near = [field.convert(text) for text in set(named) if field.is_ordered and field.fits(text)]
            texts = [field.as_json(each) for each in (*typist.samples(field), *field.samples(sorted(near)))]
            found[key] = [*texts, None, *["-1"] * field.is_ordered]
    return {"fields": found, "start": start_data(run)}


def _a_step(chance, pair, values, is_first):
    run, fields = chance.choice(pair), values["fields"]
    process, names = pair[0].process, sorted(pair[0].cast)

    def data(keys, odds):
        return {key: chance.choice(fields[key]) for key in sorted(keys) if key in fields and chance.random() < odds}

    if is_first and process.groups and chance.random() < 0.5:
        return Step.model_validate({"join": {chance.choice(names): chance.choice(list(process.groups))}})
    if run.request is None:
        given = typed_in(values["start"]) | data((k for k, each in process.fields.items() if each.at_start), 0.7)
        return Step.model_validate({"start": {"data": given, "state": chance.choice([*process.starts] or [None])}})
    offers = list(on_offer(run))
    if not offers or chance.random() < 0.15:
        return Step(wait=chance.choice(["1h", "4h", "1d", "3d", "8d"]))
    at, outcome = chance.choice(offers)
    who = chance.choice(allowed(run).get(outcome.name) or names)
    if at.state.edit and chance.random() < 0.1:
        return Step.model_validate({"as": who, "edit": data(at.state.edit, 0.7)})
    step = {"as": who, "decide": outcome.name, "data": data(outcome.edit | at.state.edit, 0.4)}
    step |= {"note": chance.choice(["Why", "Why", None]), "qualifier": chance.choice([*outcome.qualifiers, None])}
    return Step.model_validate(step | {"next": chance.choice([None, *(option.path for option in outcome.options)])})
