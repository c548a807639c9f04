"""From a table's entries to a document: new processes, and drafts with the table applied over them."""

from functools import reduce

from engine.definition.design import Design
from engine.definition.keys import KeyMap, fold, key_from_label
from engine.formats.errors import FileError
from engine.formats.importing.assembly import MAX_PROCESSES, Kinds, Plain, Remarks, assembled, together
from engine.formats.importing.choices import Drafts, ImportChoices, Reading
from engine.formats.importing.naming import Names
from engine.formats.tables.reading.building import Builder
from engine.formats.tables.reading.closing import Closing
from engine.formats.tables.reading.conditions import add_conditions
from engine.formats.tables.reading.entries import Entry
from engine.formats.tables.reading.lists import with_lists_spread
from engine.formats.tables.reading.over_draft.applying import applied
from engine.formats.tables.reading.vocabulary import Vocabulary, note_spellings
from engine.messages import say, say_number


def processes_from(entries: list[Entry], choices: ImportChoices, drafts: Drafts) -> Reading:
    remarks, names = Remarks(), Names("PROCESS")
    kinds, shared = Kinds(choices.kinds, remarks), Vocabulary(remarks)
    grouped: dict[str, list[Entry]] = {}
    for entry in entries:
        grouped.setdefault(names.key(entry.process), []).append(entry)
    if len(grouped) > MAX_PROCESSES:
        raise FileError(
            say(
                "The table has %(number)s processes, and the limit is %(most)s.",
                number=say_number(len(grouped)),
                most=MAX_PROCESSES,
            )
        )
    builders: dict[str, tuple[Builder, Vocabulary, Design | None]] = {}
    for key, rows in grouped.items():
        label = _label(rows) or names.labels[key]
        draft = _draft_for(key, label, choices.names.get(key, ""), drafts)
        vocabulary = Vocabulary(remarks) if draft else shared
        if draft:
            vocabulary.learn(draft.process, draft.document.library)
        known = (name for each in draft.process.states.values() for name in (each.key, each.label)) if draft else ()
        grouped[key] = with_lists_spread(rows, known, remarks)
        for entry in grouped[key]:
            vocabulary.state_key(entry)
        process = draft.process if draft else None
        closing = Closing(vocabulary, kinds, key, label if len(grouped) > 1 else "", process)
        builders[key] = Builder(vocabulary, closing, process), vocabulary, draft
    new: Plain = {}
    parts = []
    for key, (builder, vocabulary, draft) in builders.items():
        rows = grouped[key]
        said = builder.process(rows)
        wording = {"label": label} if (label := _label(rows)) else names.settings(key)
        if draft is None:
            new[key] = {**wording, **builder.roles.settings(), **said}
            add_conditions(new[key], builder.arrows, None, remarks)
            continue
        settings = applied(draft.process, said, builder.roles, rows[0].columns, remarks)
        add_conditions(settings, builder.arrows, draft.process, remarks)
        if fold(draft.key) != fold(key):  # It has yet to be given the name that was chosen.
            settings["label"] = label or names.labels[key]
        elif label and label.split() != draft.process.label.split():
            settings["label"] = label
        parts.append(assembled(vocabulary.library(), {key: settings}))
        vocabulary.note_spellings()
    note_spellings(names, remarks)
    shared.note_spellings()
    document = reduce(together, [*parts, assembled(shared.library(), new)])
    document = document.model_copy(update={"processes": KeyMap({key: document.processes[key] for key in grouped})})
    return Reading(document, tuple(remarks.notes()), tuple(kinds.questions))


def _label(entries: list[Entry]) -> str:
    return next((entry.labels["process"] for entry in entries if "process" in entry.labels), "")


def _draft_for(key: str, label: str, chosen_name: str, drafts: Drafts) -> Design | None:
    """A process that is given another name takes its key from that."""
    namesake, name = drafts(key), chosen_name.split()
    if name in ([], (namesake.process.label if namesake else label).split(), label.split()):
        return namesake
    return drafts(key_from_label(chosen_name, key))
