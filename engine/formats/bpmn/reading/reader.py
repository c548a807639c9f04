"""A BPMN file as processes, one for each pool."""

from engine.definition.keys import KeyMap, label_from_key
from engine.definition.spec.document import FORMAT, Document
from engine.formats.bpmn.graph import Origins, Pool
from engine.formats.bpmn.reading.conditions.answers import Answers
from engine.formats.bpmn.reading.conditions.variables import place_field
from engine.formats.bpmn.reading.edits import with_edits
from engine.formats.bpmn.reading.elements.parsing import parse
from engine.formats.bpmn.reading.intents import bring_answers_forward, find_requesters_tasks
from engine.formats.bpmn.reading.settings import SettingsWriter
from engine.formats.bpmn.reading.simplifying import simplify
from engine.formats.bpmn.reading.tracing import Tracer
from engine.formats.errors import FileError, Problem
from engine.formats.importing.assembly import Kinds, Plain, Remarks, assembled, check_count, quoted, together
from engine.formats.importing.choices import Drafts, ImportChoices, Reading
from engine.formats.importing.closings import settle_closings
from engine.formats.importing.naming import Names, name_from_file
from engine.formats.process_file import read_document
from engine.messages import say, sentences


def read_bpmn(content: bytes, filename: str, choices: ImportChoices, drafts: Drafts) -> Reading:
    """A model says all of a process, so `drafts` are not asked."""
    remarks = Remarks()
    pools = parse(content, choices.encoding, remarks)
    if not pools:
        raise FileError(say("The file holds no process that has a step."))
    check_count(len(pools))
    kinds, names = Kinds(choices.kinds, remarks), Names("PROCESS")
    ours = [_definition(pool, names, remarks) for pool in pools]
    document, problems = Document(format=FORMAT), list[Problem]()
    for pool, definition in zip(pools, ours, strict=True):
        try:
            if definition:
                part = with_edits(definition, pool, remarks, kinds)
            else:
                key = names.new_key(pool.name or name_from_file(filename))
                part = _foreign(pool, key, names, remarks, kinds, one_of_several=len(pools) > 1)
        except FileError as error:
            problems += error.problems
            continue
        document = together(document, part)
    if problems:
        raise FileError(*problems)
    return Reading(document, tuple(remarks.notes()), tuple(kinds.questions))


def _definition(pool: Pool, names: Names, remarks: Remarks) -> Document | None:
    """What our extension element holds, unless the pool is a copy of one that came before."""
    if not pool.definition:
        return None
    try:
        document = read_document(pool.definition.encode(), "json")
        if len(document.processes) != 1:
            raise FileError(say("It must hold one process."))
    except FileError as error:
        damaged = say("Waypost’s extension element is damaged.")
        advice = say("Delete waypost:definition to import the picture alone.")
        raise FileError(sentences(damaged, error.problems[0].message, advice)) from None
    (key,) = document.processes
    if KeyMap(names.labels).spelling(key):
        remarks.add(say("Read from its picture alone, since it is a copy of another pool"), quoted(pool.name))
        return None
    names.keep(key, pool.name)
    return document


def _foreign(pool: Pool, key: str, names: Names, remarks: Remarks, kinds: Kinds, one_of_several: bool) -> Document:
    writer = SettingsWriter(key, names.labels[key] if one_of_several else "", kinds)
    simplify(pool, remarks)
    find_requesters_tasks(pool, remarks)
    bring_answers_forward(pool)
    answers = Answers(pool, remarks, read_conditions=True)
    steps = Tracer(pool, remarks, Origins(), answers).trace()
    settle_closings(steps, writer.kind)
    for variable in answers.data.values():
        place_field(variable, steps, remarks)
    states = {name: writer.state(name, step) for name, step in steps.items()}
    library: Plain = {"states": {}, "outcomes": {}}
    for name, state in states.items():
        _share_label(library["states"], name, state)
        for outcome_name, outcome in state["outcomes"].items():
            _share_label(library["outcomes"], outcome_name, outcome)
    about = {**names.settings(key), "description": pool.documentation}
    parties = writer.parties()
    parties["fields"] |= {variable.key: variable.settings for variable in answers.data.values()}
    return assembled(library, {key: {**about, **parties, "actions": writer.actions, "states": states}})


def _share_label(items: Plain, key: str, context: Plain) -> None:
    """The first label of a key goes to the library, and a context keeps only one that differs."""
    implied = label_from_key(key)
    item = items.setdefault(key, {} if context["label"] == implied else {"label": context["label"]})
    if context["label"] == item.get("label", implied):
        del context["label"]
