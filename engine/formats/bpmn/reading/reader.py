"""A BPMN file as processes, one for each pool."""

from engine.definition.keys import KeyMap
from engine.definition.spec.document import FORMAT, Document
from engine.formats.bpmn.graph import Pool
from engine.formats.bpmn.reading.edits import with_edits
from engine.formats.bpmn.reading.elements.parsing import parse
from engine.formats.bpmn.reading.foreign import Foreign
from engine.formats.errors import FileError
from engine.formats.exporting.selecting import main_process
from engine.formats.importing.assembly import Kinds, Remarks, check_count, quoted, together
from engine.formats.importing.choices import Drafts, ImportChoices, Reading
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
    keys = [
        next(iter(definition.processes)) if definition else names.new_key(pool.name or name_from_file(filename))
        for pool, definition in zip(pools, ours, strict=True)
    ]
    foreign = {key: pool for key, pool, definition in zip(keys, pools, ours, strict=True) if not definition}
    parts = Foreign(foreign, names, remarks, kinds, several=len(pools) > 1).documents()
    for key, pool, definition in zip(keys, pools, ours, strict=True):
        if definition:
            parts[key] = with_edits(definition, pool, remarks, kinds)
    document = Document(format=FORMAT)
    for key in keys:  # A piece's own pool says more than the copy that its user carries.
        part = together(document, parts[key])
        kept = {name: spec for name, spec in part.processes.items() if name == key or name not in keys}
        document = part.model_copy(update={"processes": KeyMap({**document.processes, **kept})})
    return Reading(document, tuple(remarks.notes()), tuple(kinds.questions))


def _definition(pool: Pool, names: Names, remarks: Remarks) -> Document | None:
    """What our extension element holds, unless the pool is a copy of one that came before."""
    if not pool.definition:
        return None
    try:
        document = read_document(pool.definition.encode(), "json")
        if not document.processes or main_process(document) != next(iter(document.processes)):
            raise FileError(say("It must hold one process, and then only its pieces."))
    except FileError as error:
        damaged = say("Waypost’s extension element is damaged.")
        advice = say("Delete waypost:definition to import the picture alone.")
        raise FileError(sentences(damaged, error.problems[0].message, advice)) from None
    key = next(iter(document.processes))
    if KeyMap(names.labels).spelling(key):
        remarks.add(say("Read from its picture alone, since it is a copy of another pool"), quoted(pool.name))
        return None
    names.keep(key, pool.name)
    return document
