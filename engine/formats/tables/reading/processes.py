"""From a table's entries to a document: new processes, and drafts with the table applied over them."""

from functools import reduce

from engine.definition.design import Design
from engine.definition.keys import KeyMap, fold, key_from_label
from engine.definition.reaching import reached_from
from engine.formats.importing.assembly import (
    Kinds,
    Plain,
    Remarks,
    assembled,
    check_count,
    grouped,
    provide_for,
    together,
)
from engine.formats.importing.choices import Drafts, ImportChoices, Reading
from engine.formats.importing.naming import Names
from engine.formats.tables.reading.entries import Entry
from engine.formats.tables.reading.levels import levels_of
from engine.formats.tables.reading.nesting import Nesting
from engine.formats.tables.reading.vocabulary import Vocabulary, with_lists_spread


def processes_from(entries: list[Entry], choices: ImportChoices, drafts: Drafts) -> Reading:
    remarks, names = Remarks(), Names("PROCESS")
    kinds, shared = Kinds(choices.kinds, remarks), Vocabulary(remarks)
    processes = grouped((names.key(entry.process), entry) for entry in entries)
    check_count(len(processes))
    tables = {}
    for key, rows in processes.items():  # Any process's row may name a state that another's leads to.
        design = _draft_for(key, _label(rows) or names.labels[key], choices.names.get(key, ""), drafts)
        tables[key] = table = Vocabulary(remarks, design) if design else shared
        processes[key] = with_lists_spread(rows, table)
        for entry in processes[key]:
            table.state_key(entry)
    settings, pieces = dict[str, Plain](), dict[str, list[str]]()
    for key, rows in processes.items():
        table, draft, label = tables[key], tables[key].draft, _label(rows)
        top, name = levels_of(rows, table), (label or names.labels[key]) if len(processes) > 1 else ""
        settings[key] = Nesting(table, kinds, names, rows[0].columns).process(top, key, name)
        pieces[key] = [piece for level in top.all_levels() if level.uses and (piece := names.find(level.uses))]
        if draft is None:
            settings[key] |= {"label": label} if label else names.settings(key)
        elif fold(draft.key) != fold(key):  # It has yet to be given the name that was chosen.
            settings[key]["label"] = label or names.labels[key]
        elif label and label.split() != draft.label.split():
            settings[key]["label"] = label
    new, parts = {key: each for key, each in settings.items() if tables[key] is shared}, []
    for key, table in tables.items():
        for piece in reached_from(pieces[key], pieces.__getitem__):
            if not (table.draft and KeyMap(table.draft.pieces).spelling(piece)):
                provide_for(settings[piece], settings[key])
        if table.draft:  # Its pieces say which states its contexts are for.
            carried = {name: spec.plain() for name, spec in table.draft.pieces.items()}
            parts.append((key, assembled(table.library(), carried | {key: settings[key]})))
            table.note_spellings()
    shared.note_spellings(names)
    own = (part.model_copy(update={"processes": KeyMap({key: part.processes[key]})}) for key, part in parts)
    document = reduce(together, [*own, assembled(shared.library(), new)])
    document = document.model_copy(update={"processes": KeyMap({key: document.processes[key] for key in processes})})
    return Reading(document, tuple(remarks.notes()), tuple(kinds.questions))


def _label(entries: list[Entry]) -> str:
    return next((entry.labels["process"] for entry in entries if "process" in entry.labels), "")


def _draft_for(key: str, label: str, chosen_name: str, drafts: Drafts) -> Design | None:
    """A process that is given another name takes its key from that."""
    namesake, name = drafts(key), chosen_name.split()
    if name in ([], (namesake.process.label if namesake else label).split(), label.split()):
        return namesake
    return drafts(key_from_label(chosen_name, key))
