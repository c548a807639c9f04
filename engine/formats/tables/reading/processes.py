"""From a table's entries to a document: new processes, and drafts with the table applied over them."""

from functools import reduce

from engine.definition.design import Design
from engine.definition.keys import KeyMap, fold, key_from_label
from engine.formats.importing.assembly import Kinds, Plain, Remarks, assembled, check_count, grouped, together
from engine.formats.importing.choices import Drafts, ImportChoices, Reading
from engine.formats.importing.naming import Names
from engine.formats.tables.reading.building import Builder
from engine.formats.tables.reading.closing import Closing
from engine.formats.tables.reading.conditions import add_conditions
from engine.formats.tables.reading.entries import Entry
from engine.formats.tables.reading.over_draft.applying import applied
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
    new: Plain = {}
    parts = []
    for key, rows in processes.items():
        table, draft, label = tables[key], tables[key].draft, _label(rows)
        builder = Builder(table, Closing(table, kinds, key, (label or names.labels[key]) if len(processes) > 1 else ""))
        said = builder.process(rows)
        if draft is None:
            new[key] = {**({"label": label} if label else names.settings(key)), **builder.roles.settings(), **said}
            add_conditions(new[key], builder.arrows, None, remarks)
            continue
        settings = applied(draft, said, builder.roles, rows[0].columns, remarks)
        add_conditions(settings, builder.arrows, draft, remarks)
        if fold(draft.key) != fold(key):  # It has yet to be given the name that was chosen.
            settings["label"] = label or names.labels[key]
        elif label and label.split() != draft.label.split():
            settings["label"] = label
        parts.append(assembled(table.library(), {key: settings}))
        table.note_spellings()
    shared.note_spellings(names)
    document = reduce(together, [*parts, assembled(shared.library(), new)])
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
